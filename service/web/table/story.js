// What happened, in sentences.

/** The sentence for the event that led to a scene, if it has one. */
export function tell(scene) {
  const sentence = scene.event && describe(scene);
  if (!sentence) return null;
  const late = scene.event.timed_out ? "Time ran out: " : "";
  return (late + sentence).replace(/(^|\. )you\b/g, "$1You"); // a name keeps its own case
}

function describe(scene) {
  const { event, does, name } = scene;
  switch (event.type) {
    case "seat_taken":
      return `${does(event.seat, "sit")} down.`;
    case "seat_left":
      return `Seat ${event.seat + 1} is free again.`;
    case "autoplay_set":
      if (event.bot) return `A bot plays for ${name(event.seat)}.`;
      return `${does(event.seat, "take")} the seat back.`;
    case "dealt":
      return "The cards are dealt.";
    case "game_finished":
      return scene.rules.verdict(scene);
    default:
      return scene.rules.describe(scene);
  }
}

/** In a game that names no headlines, every event is one. */
export function isHeadline({ event, rules }) {
  return rules.HEADLINES
    ? ["dealt", "game_finished", ...rules.HEADLINES].includes(event?.type)
    : event;
}

export function headline(scenes) {
  const scene = scenes.findLast(isHeadline);
  return scene && tell(scene);
}
