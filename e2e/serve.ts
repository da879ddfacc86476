import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import sirv from "sirv";

const SUB_PATH = "/courses/toyground";

/** Serves `dist/` under a sub-path, as a static host would, and leaves its address in `SITE_URL`. */
export default async function serve(): Promise<() => void> {
  const files = sirv("dist");
  const server = createServer((request, response) => {
    if (request.url?.startsWith(`${SUB_PATH}/`)) {
      request.url = request.url.slice(SUB_PATH.length);
      files(request, response);
    } else {
      response.writeHead(404).end();
    }
  });
  // Port 0 is any free one.
  await once(server.listen(Number(process.env.E2E_PORT ?? 0), "127.0.0.1"), "listening");
  process.env.SITE_URL = `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}/`;
  return () => {
    server.closeAllConnections();
    server.close();
  };
}
