// What a phone needs to put the page on its home screen, and to show its notifications. A browser may ask for these
// without cookies, so they are open to all, and say nothing of any repository.
import { Hono } from "hono";
import { ICONS } from "../../../templates/icons.ts";

/** The part of the page's content security policy that allows the manifest and the service worker. */
export const HOME_SCREEN_POLICY = "manifest-src 'self'; worker-src 'self'";

/** A browser sends no cookies for the manifest unless told to, and a proxy with its own login would refuse that. */
export const HOME_SCREEN_HEAD =
  `<link rel="manifest" href="manifest.webmanifest" crossorigin="use-credentials">
<link rel="apple-touch-icon" href="icon-192.png">
<meta name="theme-color" content="#ffffff" media="(prefers-color-scheme: light)">
<meta name="theme-color" content="#16171b" media="(prefers-color-scheme: dark)">
`;

/** The web app manifest. Its addresses are relative, so that it works under any path. */
const MANIFEST = {
  name: "idd",
  description: "Your agents' questions",
  start_url: "./",
  scope: "./",
  display: "standalone",
  background_color: "#f6f6f8",
  icons: Object.keys(ICONS).flatMap((size) =>
    ["any", "maskable"].map((purpose) => (
      { src: `icon-${size}.png`, sizes: `${size}x${size}`, type: "image/png", purpose }
    ))
  ),
};

/**
 * The service worker shows what is pushed while the page is closed, and on Android every notification. It handles no
 * request, and stores nothing. Safari ends a subscription if a push shows no notification, so each one does.
 */
const WORKER = `addEventListener("install", () => skipWaiting());
addEventListener("push", (event) => {
  const { title, body, query, tag } = event.data.json();
  const options = { body, tag, renotify: true, icon: "icon-192.png", data: registration.scope + query };
  event.waitUntil(registration.showNotification(title, options));
});
addEventListener("notificationclick", (event) => {
  const { notification } = event;
  notification.close();
  event.waitUntil(clients.matchAll({ type: "window", includeUncontrolled: true }).then((all) => {
    const page = all.find(({ url }) => url.split("?")[0] === registration.scope);
    if (page === undefined) return clients.openWindow(notification.data);
    page.postMessage(notification.data);
    return page.focus();
  }));
});
`;

/** Serves the manifest, the service worker and the icons. */
export const homeScreenRoutes: Hono = new Hono();

homeScreenRoutes.get(
  "/manifest.webmanifest",
  (c) => c.body(JSON.stringify(MANIFEST), 200, { "content-type": "application/manifest+json" }),
);
homeScreenRoutes.get("/worker.js", (c) => c.body(WORKER, 200, { "content-type": "text/javascript" }));
for (const [size, base64] of Object.entries(ICONS)) {
  homeScreenRoutes.get(`/icon-${size}.png`, (c) => {
    const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
    return c.body(bytes, 200, { "content-type": "image/png" });
  });
}
