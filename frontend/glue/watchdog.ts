// Says so when the page itself fails, which it cannot then do. This script is inline, so it needs no download.

const BOX = "position: fixed; inset: 30% 16px auto; z-index: 99; max-width: 460px; margin: auto; padding: 20px;";
const LOOK = "border: 2px solid; border-radius: 10px; background: Canvas; color: CanvasText; font: 15px/1.5 system-ui";

let hasStarted = false;
const notice = Object.assign(document.createElement("p"), { role: "alert", style: BOX + LOOK });

function report(what: string): void {
  if (notice.isConnected) return;
  const reload = Object.assign(document.createElement("button"), { textContent: "Reload" });
  reload.style.cssText = "all: revert; display: block; margin-top: 12px; font: inherit";
  reload.onclick = () => {
    location.reload();
  };
  notice.append(`${what} Your drafts are safe.`, reload);
  // The body belongs to the page, which empties it when it starts.
  document.documentElement.append(notice);
  document.querySelector(".loading")?.remove();
}

/** A host may add scripts of its own, and those may fail as they like. */
function isOurs(target: EventTarget | null): boolean {
  if (target instanceof HTMLLinkElement) return target.rel === "stylesheet";
  return target instanceof HTMLScriptElement && (target.getAttribute("src") ?? "./").startsWith("./");
}

function judge(error: unknown, target: EventTarget | null): void {
  if (error instanceof WebAssembly.RuntimeError) {
    report("Toyground has stopped, because of a fault of its own.");
  } else if (isOurs(target) || (!hasStarted && error instanceof Error)) {
    report("Toyground could not be loaded. Check the network, or try a newer browser.");
  }
}

addEventListener("TrunkApplicationStarted", () => (hasStarted = true));
addEventListener("unhandledrejection", ({ reason }) => {
  judge(reason, null);
});
// A failed download does not bubble.
addEventListener(
  "error",
  ({ error, target }) => {
    judge(error, target);
  },
  { capture: true },
);

export {};
