// The bar above the list of decisions: the folder that is shown, the folders in it, and the way to the Review list.
import type { VNode } from "preact";
import type { ListResponse, ReviewRow } from "../../../lib/server/protocol.ts";
import type { Route } from "../client/route.ts";
import { Button, linkTo, navigate, queryOf, useResponse, useState } from "../core.ts";
import { ReviewDialog } from "./review_dialog.tsx";

const linkToFolder = (folder: string) => linkTo({ folder, id: undefined });

function Folders({ list, folder }: { list: ListResponse; folder: string }): VNode {
  const names = folder === "" ? [] : folder.split("/");
  return (
    <div class="folders" role="group" aria-label="Folders">
      {names.length > 0 && (
        <p>
          <a {...linkToFolder("")}>All</a>
          {names.map((name, index) => (
            <>
              {" / "}
              {index === names.length - 1
                ? <b aria-current="location">{name}</b>
                : <a {...linkToFolder(names.slice(0, index + 1).join("/"))}>{name}</a>}
            </>
          ))}
        </p>
      )}
      {list.folders?.map(({ name, count }) => (
        <a key={name} class="badge" {...linkToFolder([...names, name].join("/"))}>{name}/ {count}</a>
      ))}
    </div>
  );
}

export function DecisionsBar({ list, route }: { list: ListResponse; route: Route }): VNode {
  const { repo, folder = "", ended } = route;
  const [isReviewing, setReviewing] = useState(false);
  const { value: review, error } = useResponse<{ rows: ReviewRow[] }>(`review-list${queryOf({ repo })}`);
  const show = (isEnded: boolean) =>
    navigate({ ended: isEnded ? "1" : undefined, folder: undefined, id: undefined });
  return (
    <>
      <div class="list-actions">
        <div class="filters states">
          <button type="button" aria-pressed={!ended} onClick={() => show(false)}>In force</button>
          <button type="button" aria-pressed={Boolean(ended)} onClick={() => show(true)}>
            Replaced or retired
          </button>
        </div>
        <Button onClick={() => setReviewing(true)}>Review {review?.rows.length || ""}</Button>
      </div>
      {(folder !== "" || Boolean(list.folders?.length)) && <Folders list={list} folder={folder} />}
      {isReviewing && (
        <ReviewDialog
          latest={review?.rows}
          error={error}
          onClose={() => setReviewing(false)}
        />
      )}
    </>
  );
}
