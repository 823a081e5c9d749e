// Carrying a chip from one branch to the other, by drag, tap or key.

const SLOP = 5;

/**
 * @param {HTMLButtonElement} chip
 * @param {number} branch The side that it is on.
 * @param {HTMLElement} area Its left half is one branch, and its right half the other.
 * @param {{hold(isHeld: boolean): void, over(isAcross: boolean): void, drop(): void}} on
 */
export function carry(chip, branch, area, on) {
  let wasDragged = false;
  chip.onclick = (event) => (wasDragged && event.detail ? null : on.drop());
  chip.onpointerdown = (start) => {
    const room = area.getBoundingClientRect(), box = chip.getBoundingClientRect();
    let isAcross = false;
    wasDragged = false;
    chip.setPointerCapture(start.pointerId);
    on.hold(true);
    chip.onpointermove = ({ clientX }) => {
      wasDragged ||= Math.abs(clientX - start.clientX) > SLOP;
      if (!wasDragged) return;
      chip.classList.add("sx-carried");
      chip.style.translate = `${Math.max(room.left - box.left, Math.min(clientX - start.clientX, room.right - box.right))}px 0`;
      if (isAcross !== (Number(clientX > room.x + room.width / 2) !== branch)) on.over((isAcross = !isAcross));
    };
    chip.onpointerup = chip.onpointercancel = ({ type }) => {
      chip.onpointermove = chip.onpointerup = chip.onpointercancel = null;
      chip.classList.remove("sx-carried");
      chip.style.translate = "";
      if (isAcross && type === "pointerup") on.drop();
      else if (isAcross) on.over(false);
      on.hold(false);
    };
  };
}
