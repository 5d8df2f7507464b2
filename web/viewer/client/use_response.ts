// Loads data for a component, and keeps it current.
import { useLayoutEffect, useState } from "preact/hooks";
import { registerLoader, request, type RequestError } from "./requests.ts";

const RETRY_MS = 2000;

/** The last value that was loaded, and the error of the last request if that failed. */
export interface Loaded<T> {
  /** The path from which `value` came. While a new path is loading, this is still the old one. */
  path?: string;
  value?: T;
  error?: RequestError;
}

/**
 * Loads `api/<path>`, and loads it again on every `reloadAll`. It sends one request at a time, so that a burst of
 * changes costs only two requests and an old response never replaces a newer one.
 */
export function useResponse<T>(path: string | undefined): Loaded<T> {
  const [loaded, setLoaded] = useState<Loaded<T>>({});
  useLayoutEffect(() => {
    if (path === undefined) return setLoaded({});
    let isActive = true;
    let isStale = false;
    let loading: Promise<void> | undefined;
    let retryTimer: ReturnType<typeof setTimeout> | undefined;

    const requestOnce = async () => {
      clearTimeout(retryTimer);
      try {
        const value = await request<T>(path);
        if (isActive) setLoaded({ path, value });
      } catch (thrown) {
        const error = thrown as RequestError;
        if (isActive) setLoaded((before) => ({ ...before, error }));
        // If the event stream stayed up, no event will announce that the failure is over.
        const mayPass = error.kind !== "refused" && error.kind !== "signed-out";
        if (mayPass) retryTimer = setTimeout(load, RETRY_MS);
      }
    };
    const requestUntilCurrent = async () => {
      while (isStale && isActive) {
        isStale = false;
        await requestOnce();
      }
      loading = undefined;
    };
    const load = (): Promise<void> => {
      isStale = true;
      loading ??= requestUntilCurrent();
      return loading;
    };

    const unregister = registerLoader(load);
    load();
    return () => {
      isActive = false;
      unregister();
    };
  }, [path]);
  return path === undefined ? {} : loaded;
}
