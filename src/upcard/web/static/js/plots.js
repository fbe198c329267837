// Line plots and histograms in SVG.

import { h } from "./dom.js";

export const COLOURS = ["#56b4e9", "#e69f00", "#4fd1a5", "#e79cc6", "#f0e442", "#ff8552"];
const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [420, 230, 52, 16, 12, 38];
const short = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.flat());
  return element;
}

function scale(values, from, to, log) {
  const turn = log ? Math.log10 : Number;
  let [low, high] = [Math.min(...values), Math.max(...values)].map(turn);
  if (log) [low, high] = [Math.floor(low), Math.ceil(high)];
  if (low === high) high += 1;
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = log ? 1 : power * [1, 2, 5, 10].find((times) => (high - low) / (power * times) <= 6);
  const ticks = [];
  for (let n = Math.ceil(low / step); n * step <= high; n++) ticks.push(log ? 10 ** n : n * step);
  return Object.assign((value) => from + ((turn(value) - low) / (high - low)) * (to - from), { ticks });
}

function plot(title, across, xs, ys, log, draw, legend) {
  const [x, y] = [scale(xs, LEFT, WIDTH - RIGHT), scale(ys, HEIGHT - BOTTOM, TOP, log)];
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    y.ticks.flatMap((tick) => [
      svg("line", { class: "rule", x1: LEFT, x2: WIDTH - RIGHT, y1: y(tick), y2: y(tick) }),
      svg("text", { x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end" }, short.format(tick || 0)),
    ]),
    x.ticks.map((tick) =>
      svg("text", { x: x(tick), y: HEIGHT - BOTTOM + 16, "text-anchor": "middle" }, short.format(tick || 0)),
    ),
    svg("text", { x: (LEFT + WIDTH) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, across),
    draw(x, y),
  );
  const key = legend.map(({ name, colour }) =>
    h("span", {}, h("b", { style: { color: colour } }, "━"), name),
  );
  return h(
    "figure",
    { className: "plot" },
    h("figcaption", {}, title),
    picture,
    h("div", { className: "key" }, key),
  );
}

// Each line has xs, ys and a colour, and may have a name or be faint. Missing values are left out.
export function lines(title, across, series, log = false) {
  const drawn = series.map((line) => ({
    ...line,
    points: line.xs.map((x, n) => [x, line.ys[n]]).filter(([, y]) => y !== null),
  }));
  const all = drawn.flatMap((line) => line.points);
  const draw = (x, y) =>
    drawn.map(({ points, colour, faint }) =>
      svg("polyline", {
        points: points.map((point) => `${x(point[0]).toFixed(1)},${y(point[1]).toFixed(1)}`).join(" "),
        fill: "none",
        stroke: colour,
        "stroke-width": faint ? 0.8 : 1.8,
        opacity: faint ? 0.5 : 1,
      }),
    );
  return (
    all.length > 0 &&
    plot(
      title,
      across,
      all.map(([x]) => x),
      all.map(([, y]) => y),
      log,
      draw,
      series.filter((line) => line.name),
    )
  );
}

export function histogram(title, across, { counts, edges }, colour, marks) {
  const draw = (x, y) => [
    ...counts.map((count, n) =>
      svg("rect", {
        x: x(edges[n]),
        width: Math.max(x(edges[n + 1]) - x(edges[n]) - 0.5, 0.5),
        y: y(count),
        height: y(0) - y(count),
        fill: colour,
      }),
    ),
    ...marks.map((mark) =>
      svg("line", {
        x1: x(mark.at),
        x2: x(mark.at),
        y1: TOP,
        y2: y(0),
        stroke: mark.colour,
        "stroke-width": 2,
        "stroke-dasharray": mark.dashed ? "4 3" : "none",
      }),
    ),
  ];
  return plot(title, across, [...edges, ...marks.map((mark) => mark.at)], [0, ...counts], false, draw, marks);
}
