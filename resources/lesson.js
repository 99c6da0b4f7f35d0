"use strict";
// Shows one scene at a time. Nothing is solved here: every frame is in the page already.
document.documentElement.classList.add("stepped");

addEventListener("DOMContentLoaded", () => {
  const PLAY_MS = 600, SWIPE_PIXELS = 60;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const [contents, back, next, place] = ["contents", "back", "next", "place"].map(
    (id) => document.getElementById(id));
  const scenes = all(".scene"), links = all("a", contents), lessonTitle = document.title;
  const unpacked = new Map();
  let index = 0, revealed = 0, player = null, touch = null;

  const steps = () => Number(scenes[index].dataset.steps);
  const answerBox = () => scenes[index].querySelector("input.reveal");
  const isHoldingBack = () => answerBox()?.checked === false;
  const fields = (scene) => all(".controls input, .controls select", scene);

  function refresh() {
    all(".caption p", scenes[index]).forEach(
      (line, at) => line.classList.toggle("waiting", steps() > 0 && at > revealed));
    const hasLines = revealed < steps();
    next.textContent = hasLines ? "Next line" : isHoldingBack() ? "Show the answer" : "Next scene";
    next.disabled = !hasLines && !isHoldingBack() && index === scenes.length - 1;
    back.disabled = index === 0 && revealed === 0 && !answerBox()?.checked;
  }

  // A scene is left as it was stored, so that it is printed and met again that way.
  function show(target, isAtEnd = false) {
    stopPlaying();
    const left = scenes[index];
    for (const field of fields(left)) {
      if (field.options) field.selectedIndex = [...field.options].findIndex((o) => o.defaultSelected);
      else field.value = field.defaultValue;
    }
    if (unpacked.has(left)) showFrame(left);
    left.classList.remove("current");
    links[index].removeAttribute("aria-current");
    index = target;
    const scene = scenes[index];
    revealed = isAtEnd ? steps() : 0;
    if (answerBox()) answerBox().checked = isAtEnd;
    scene.classList.add("current");
    links[index].setAttribute("aria-current", "true");
    place.textContent = `${index + 1} of ${scenes.length}`;
    document.querySelector("progress").value = index + 1;
    document.title = `${links[index].textContent} – ${lessonTitle}`;
    contents.open = false;
    refresh();
    if (fields(scene).length) showFrame(scene);
    scrollTo(0, 0);
  }

  function goTo(target, isAtEnd) {
    show(target, isAtEnd);
    history.replaceState(null, "", `#${scenes[index].id}`);
  }

  function stepForward() {
    if (revealed < steps()) {
      revealed += 1;
      refresh();
      all(".caption p", scenes[index])[revealed].scrollIntoView({ block: "nearest" });
    } else if (isHoldingBack()) {
      answerBox().click();
      scenes[index].querySelector("figure.answer")?.scrollIntoView({ block: "nearest" });
    } else if (index < scenes.length - 1) goTo(index + 1);
  }

  function stepBack() {
    if (answerBox()?.checked) answerBox().click();
    else if (revealed > 0) {
      revealed -= 1;
      refresh();
    } else if (index > 0) goTo(index - 1, true);
  }

  async function unpack(controls) {
    const bytes = Uint8Array.from(atob(controls.dataset.frames), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  }

  async function showFrame(scene) {
    const controls = scene.querySelector(".controls");
    if (!unpacked.has(scene)) unpacked.set(scene, unpack(controls));
    const { pieces, frames, places } = await unpacked.get(scene);
    const at = fields(scene).reduce((before, field) => field.options
      ? before * field.length + field.selectedIndex
      : before * (Number(field.max) + 1) + field.valueAsNumber, 0);
    const frame = frames[places[at]], figure = scene.querySelector("figure.answer");
    if (figure) figure.innerHTML = frame.figure.map((piece) => pieces[piece]).join("");
    all(".live", scene).forEach((formula, n) => { formula.innerHTML = pieces[frame.live[n]]; });
    fields(scene).forEach((field, n) => {
      const reading = frame.readings[n], row = field.parentElement;
      for (const part of all("input, select, button", row)) part.disabled = reading === null;
      if (field.options) return;
      row.querySelector("output").textContent = reading ?? "–";
      field.setAttribute("aria-valuetext", reading ?? "not used");
    });
    controls.classList.add("ready");
  }

  function stopPlaying() {
    clearInterval(player?.timer);
    player?.button.setAttribute("aria-pressed", "false");
    player = null;
  }

  function togglePlaying(button) {
    const wasPlaying = player?.button === button, slider = button.parentElement.querySelector("input");
    stopPlaying();
    if (wasPlaying) return;
    const moveTo = (position) => {
      slider.value = position;
      showFrame(scenes[index]);
      if (slider.value === slider.max) stopPlaying();
    };
    player = { button, timer: setInterval(() => moveTo(slider.valueAsNumber + 1), PLAY_MS) };
    button.setAttribute("aria-pressed", "true");
    moveTo(0);
  }

  const linked = () => Math.max(0, scenes.findIndex((scene) => `#${scene.id}` === location.hash));
  addEventListener("hashchange", () => {
    show(linked());
    scenes[index].querySelector("h2").focus({ preventScroll: true });
  });
  addEventListener("input", ({ target }) => {
    stopPlaying();
    if (target.closest(".controls")) showFrame(scenes[index]);
    else refresh();
  });
  addEventListener("click", ({ target }) => {
    if (target === next) stepForward();
    else if (target === back) stepBack();
    else if (target.matches(".play")) togglePlaying(target);
    if (!target.closest("summary")) contents.open = false;
  });
  contents.addEventListener("toggle", () => {
    if (contents.open) links[index].scrollIntoView({ block: "nearest" });
  });
  addEventListener("keydown", (event) => {
    const usesArrows = event.target.matches(".controls input, .controls select");
    const action = {
      PageDown: stepForward,
      PageUp: stepBack,
      ArrowRight: !usesArrows && stepForward,
      ArrowLeft: !usesArrows && stepBack,
      Escape: contents.open && (() => { contents.open = false; contents.firstElementChild.focus(); }),
    }[event.key];
    if (action && !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      action();
    }
  });
  addEventListener("touchstart", ({ touches, target }) => {
    const isZoomed = visualViewport.scale > 1.01; // then a swipe pans
    touch = touches.length === 1 && !isZoomed && !target.closest(".controls, header") ? touches[0] : null;
  }, { passive: true });
  addEventListener("touchend", ({ changedTouches: [end] }) => {
    if (!touch || !getSelection().isCollapsed) return;
    const across = end.clientX - touch.clientX, down = end.clientY - touch.clientY;
    if (Math.abs(across) > Math.max(SWIPE_PIXELS, 2 * Math.abs(down))) (across < 0 ? stepForward : stepBack)();
  });
  show(linked());
});
