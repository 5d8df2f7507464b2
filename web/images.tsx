// A question's images. Each fits the page until it is tapped, and then shows at its own size.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Attachment } from "../lib/model/records/types.ts";

/** Returns an image in base64, or undefined if it is not available. */
export type LoadImage = (image: Attachment) => Promise<string | undefined>;

function Image({ image, load }: { image: Attachment; load: LoadImage }): VNode {
  const [loaded, setLoaded] = useState<{ base64?: string }>();
  const [isLarge, setLarge] = useState(false);
  useEffect(() => {
    load(image).then((base64) => setLoaded({ base64 }), () => setLoaded({}));
  }, [image.sha256]);
  return (
    <figure class={isLarge ? "image large" : "image"}>
      {loaded?.base64 && (
        <button
          type="button"
          class="thumbnail scrolls"
          aria-pressed={isLarge}
          onClick={() => setLarge(!isLarge)}
        >
          <img
            src={`data:${image.type};base64,${loaded.base64}`}
            alt={image.name}
            onError={() => setLoaded({})}
          />
        </button>
      )}
      <figcaption class="quiet" dir="auto">
        {image.name}
        {loaded && !loaded.base64 && " cannot be shown here"}
      </figcaption>
    </figure>
  );
}

export function Images(
  { images, load }: { images: readonly Attachment[] | undefined; load: LoadImage },
): VNode {
  return <>{images?.map((image, index) => <Image key={index} image={image} load={load} />)}</>;
}
