const LIST = new Intl.ListFormat("en-GB");
const NUMBER = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const SECONDS_IN = { day: 86_400, hour: 3600, minute: 60, second: 1 };

export const listed = (items) => LIST.format(items.map(String));

export const figure = (number) => NUMBER.format(number);

export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** "15 seconds", "1 minute and 30 seconds". */
export function duration(seconds) {
  let left = Math.ceil(seconds);
  const parts = Object.entries(SECONDS_IN).flatMap(([unit, size]) => {
    const count = Math.floor(left / size);
    left %= size;
    return count ? counted(count, unit) : [];
  });
  return listed(parts);
}

export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "hand_size" as "Hand size". */
export const inWords = (name) => capitalised(String(name).replaceAll("_", " "));

/** "a 7", but "an 8", "an 11" and "an ace". */
export const withArticle = (card) => `${/^(8|11|ace)/.test(card) ? "an" : "a"} ${card}`;

/** The options that differ from their defaults, such as "Pickup: seat order". */
export function houseRules(rules, options) {
  const spelled = (value) => ({ true: "yes", false: "no" })[value] ?? inWords(value).toLowerCase();
  return Object.entries(options ?? {})
    .filter(([name, value]) => value !== rules.options[name]?.default)
    .map(([name, value]) => `${inWords(name)}: ${spelled(value)}`);
}
