// Brings one part of the page into view, once it has been drawn.

export default function ({ parentElement, data }) {
  // On a phone the lesson's answer does not stay on top, so scrolling would hide it.
  if (parentElement.done === data.id || (innerWidth <= 640 && document.querySelector(".st-key-lesson .ss-callout"))) return;
  parentElement.done = data.id;
  const deadline = performance.now() + 10_000;
  const look = () => {
    const part = document.querySelector(`[data-test-script-state=notRunning] [data-testid=stMain] ${data.selector}`);
    if (part) setTimeout(() => part.scrollIntoView({ block: part.matches("h2") ? "center" : "nearest", behavior: "smooth" }), 400);
    else if (parentElement.isConnected && performance.now() < deadline) setTimeout(look, 100);
  };
  look();
}
