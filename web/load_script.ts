// Loads a part of the page that has a script of its own, because most visits do not need it.

const loading = new Map<string, Promise<boolean>>();

/**
 * Loads `<name>.js` once, and resolves to whether that worked. After a failure, the next call tries again. The meta tag
 * of that name has the script's hash. A page that already holds the script, or needs none, has no such tag.
 */
export function loadScript(name: string): Promise<boolean> {
  const meta = document.querySelector<HTMLMetaElement>(`meta[name=${name}]`);
  if (meta === null) return Promise.resolve(false);
  if (!loading.has(name)) {
    const script = Object.assign(document.createElement("script"), {
      src: `${name}.js`,
      integrity: meta.content,
    });
    loading.set(
      name,
      new Promise((resolve) => {
        script.onload = () => resolve(true);
        script.onerror = () => {
          loading.delete(name);
          resolve(false);
        };
      }),
    );
    document.head.append(script);
  }
  return loading.get(name)!;
}
