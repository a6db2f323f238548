"use strict";
(() => {
  const { opening, parts, nodes } = JSON.parse(document.getElementById("game").textContent);
  const byId = (id) => document.getElementById(id);
  const board = document.querySelector("#board svg");
  const moves = byId("moves");
  const SECONDS_PER_PLY = 1;
  let current = opening;
  let timer = null;

  // A variation's ids begin with that of the move that it stands in for.
  const lineOf = (index) => nodes[index].id.replace(/\d+$/, "");
  const forward = (index) => nodes[index].next.find((next) => lineOf(next) === lineOf(index));

  function show(index, remember = true) {
    current = index;
    const node = nodes[index];
    board.innerHTML = node.parts.map((part) => parts[part]).join("");
    board.setAttribute("aria-label", node.position);
    byId("status").textContent = node.status;
    byId("note").textContent = [node.comment, node.reason].filter(Boolean).join("\n");
    const atEnd = forward(index) === undefined;
    for (const id of ["first", "back"]) byId(id).setAttribute("aria-disabled", index === 0);
    for (const id of ["forward", "last"]) byId(id).setAttribute("aria-disabled", atEnd);
    markMove(index);
    document.querySelector(".graph .current")?.classList.remove("current");
    document.querySelector(`.graph [data-ply="${node.id.split("-")[1]}"]`)?.classList.add("current");
    if (remember) {
      try {
        history.replaceState(null, "", `#${node.id}`);
      } catch {
        // Mail previews and sandboxed frames have no address to keep.
      }
    }
  }

  function markMove(index) {
    const hadFocus = moves.contains(document.activeElement);
    moves.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const link = moves.querySelector(`[data-node="${index}"]`);
    link?.setAttribute("aria-current", "step");
    if (hadFocus) link?.focus({ preventScroll: true });
    // Only the list scrolls, so that on a phone the board stays in view.
    const top = link ? link.offsetTop : 0;
    if (top < moves.scrollTop || top > moves.scrollTop + moves.clientHeight - 40) {
      moves.scrollTop = top - moves.clientHeight / 2;
    }
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing ? setInterval(playOn, 1000 * SECONDS_PER_PLY) : null;
    byId("play").setAttribute("aria-pressed", playing);
  }

  function playOn() {
    show(forward(current) ?? current);
    if (forward(current) === undefined) setPlaying(false);
  }

  function go(index) {
    setPlaying(false);
    if (index !== undefined) show(index);
  }

  const actions = {
    first: () => go(0),
    back: () => go(nodes[current].back),
    forward: () => go(forward(current)),
    last() {
      let index = current;
      while (forward(index) !== undefined) index = forward(index);
      go(index);
    },
    play() {
      if (!timer && forward(current) === undefined) show(0);
      setPlaying(!timer);
    },
    // The next alternative to the move shown or, if it has none, the first to the move that follows.
    enter() {
      const others = nodes[nodes[current].back]?.next ?? [];
      const branch = nodes[current].next.find((next) => next !== forward(current));
      go(others[others.indexOf(current) + 1] ?? branch);
    },
    leave() {
      const replaced = nodes.findIndex((node) => node.id === nodes[current].id.replace(/-v\d+-\d+$/, ""));
      go(replaced < 0 ? 0 : replaced);
    },
  };
  const keys = {
    Home: "first", End: "last", ArrowLeft: "back", ArrowRight: "forward", ArrowDown: "enter", ArrowUp: "leave",
    " ": "play",
  };

  function followAddress() {
    const wanted = location.hash.replace(/^#(ply[-=]?)?/, "ply-");
    const index = nodes.findIndex((node) => node.id === wanted);
    setPlaying(false);
    show(index < 0 ? opening : index, false);
  }

  for (const button of document.querySelectorAll(".controls button")) {
    button.addEventListener("click", actions[button.id]);
  }
  moves.addEventListener("click", (event) => {
    const link = event.target.closest("[data-node]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(Number(link.dataset.node));
  });
  document.querySelector(".graph svg").addEventListener("click", (event) => {
    const column = event.target.closest("[data-ply]");
    if (column) go(nodes.findIndex((node) => node.id === `ply-${column.dataset.ply}`));
  });
  document.addEventListener("keydown", (event) => {
    const pressesButton = event.key === " " && event.target.closest("button");
    if (!keys[event.key] || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[keys[event.key]]();
  });
  addEventListener("hashchange", followAddress);
  followAddress();
})();
