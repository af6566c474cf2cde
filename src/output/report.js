// Lays out the report. The inputs in view lie end to end on one axis, measured in seconds.
"use strict";
const $ = (id) => document.getElementById(id);
const { cast: { people, sources }, links, looks } = JSON.parse($("data").textContent);
const video = $("video");
const LANE = 10000; // the width of a timeline's viewBox
const LISTED = 2000; // inputs in the menu
let shown = [], length = 0, current = null, position = -1;

const sum = (items, value) => items.reduce((total, item) => total + value(item), 0);
const count = (n, one, many = one + "s") => `${n.toLocaleString("en")} ${n === 1 ? one : many}`;
const percent = (at) => `${(100 * at) / length}%`;
const seconds = (range) => range.end - range.start;

function clock(time) {
  const whole = Math.floor(time), pad = (n) => String(n).padStart(2, "0");
  const minutes = Math.floor(whole / 60) % 60, hours = Math.floor(whole / 3600);
  return `${hours ? `${hours}:${pad(minutes)}` : minutes}:${pad(whole % 60)}`;
}

const duration = (time) => (time < 60 ? `${time.toFixed(1)} s` : clock(time));

// Gives each input in view its place on the axis, and each person their spans on it.
function arrange() {
  const videos = shown.filter((source) => !source.photo);
  const photoLength = sum(videos, seconds) / (4 * shown.length) || 1;
  const byName = new Map(people.map((person) => [person.person, Object.assign(person, { spans: [] })]));
  length = 0;
  for (const source of sources) source.from = NaN;
  for (const source of shown) {
    source.from = length;
    source.to = length += source.photo ? photoLength : seconds(source);
    for (const range of source.ranges) {
      const from = source.from + range.start - source.start;
      const to = source.photo ? source.to : from + seconds(range);
      byName.get(range.person).spans.push({ source, from, to });
    }
  }
}

// An SVG path of the spans. Those too close to tell apart become one.
function outline(spans, closest) {
  const runs = [];
  for (const span of spans) {
    const from = (LANE * span.from) / length, to = (LANE * span.to) / length, last = runs.at(-1);
    if (last && from - last.to < closest) last.to = to;
    else runs.push({ from, to });
  }
  return runs.map(({ from, to }) => `M${from.toFixed(1)} 0H${to.toFixed(1)}V1H${from.toFixed(1)}z`).join("");
}

function drawAxis() {
  const label = (at, text, width) => {
    const span = Object.assign(document.createElement("span"), { textContent: text, title: text });
    Object.assign(span.style, { left: percent(at), width: percent(width) });
    return span;
  };
  const room = ($("axis").clientWidth || 600) / 70, labels = [];
  if (shown.length > 1) {
    let free = 0;
    for (const { source, from, to } of shown) {
      if (from < free) continue;
      free = Math.max(to, from + (1.5 * length) / room);
      labels.push(label(from, source.split("/").pop(), free - from));
    }
  } else if (!shown[0].photo) {
    const { start, end } = shown[0];
    const step = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800].find((s) => s * room >= length)
      ?? 3600 * Math.ceil(length / room / 3600);
    for (let time = Math.ceil(start / step) * step; time + step / 2 < end; time += step)
      labels.push(label(time - start, clock(time), step));
  }
  $("axis").replaceChildren(...labels);
}

function describe(spans) {
  const filmed = spans.filter((span) => !span.source.photo), photos = spans.length - filmed.length;
  const time = duration(sum(filmed, (span) => span.to - span.from));
  return [
    filmed.length && `${time} · ${count(filmed.length, "appearance")}`,
    photos && count(photos, "photo"),
  ].filter(Boolean).join(" · ");
}

// Where a click on a timeline leads: to a span that starts within reach, or else to that moment.
function target(person, event) {
  const { left, width } = event.currentTarget.getBoundingClientRect();
  const at = (length * (event.clientX - left)) / width, reach = (6 * length) / width;
  const distance = (span) => Math.max(span.from - at, at - span.to, 0);
  const nearest = person.spans.reduce((a, b) => (distance(b) < distance(a) ? b : a));
  if (distance(nearest) <= reach)
    return { source: nearest.source, at: distance(nearest) || at - nearest.from < reach ? nearest.from : at };
  return { source: shown.find((source) => at < source.to) ?? shown.at(-1), at };
}

const timeOf = ({ source, at }) => source.start + at - source.from;
const caption = (source, time) => (source.photo ? source.source : `${source.source} at ${clock(time)}`);

function makeRow(person, look, bands) {
  const row = $("row").content.firstElementChild.cloneNode(true);
  const [button, who, lane] = row.children;
  row.classList.toggle("stranger", person.name === null);
  row.style.setProperty("--colour", look.colour);
  if (look.portrait) button.firstChild.src = `data:image/jpeg;base64,${look.portrait}`;
  button.title = `Next appearance of ${person.person}`;
  button.onclick = () => {
    const span = person.spans.find(({ from }) => from > position + 0.01) ?? person.spans[0];
    play({ source: span.source, at: span.from });
  };
  who.firstChild.textContent = who.firstChild.title = person.person;
  who.lastChild.textContent = who.lastChild.title = describe(person.spans);
  lane.setAttribute("aria-label", `When ${person.person} appears`);
  lane.children[0].setAttribute("d", bands);
  lane.children[1].setAttribute("d", outline(person.spans, 4));
  lane.onclick = (event) => play(target(person, event));
  lane.onmousemove = (event) => {
    const place = target(person, event);
    row.title = caption(place.source, timeOf(place));
  };
  return row;
}

function filter() {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const wanted = plain($("search").value.trim());
  for (const person of people)
    if (person.row) person.row.hidden = !plain(person.person).includes(wanted);
  $("nobody").hidden = people.some((person) => person.row && !person.row.hidden);
}

function draw() {
  shown = $("scope").value === "" ? sources : [sources[$("scope").value]];
  arrange();
  const bands = shown.length > 200 ? "" : outline(shown.filter((_, i) => i % 2), 0);
  const rows = document.createDocumentFragment();
  people.forEach((person, i) => {
    person.row = person.spans.length ? rows.appendChild(makeRow(person, looks[i], bands)) : null;
  });
  $("people").replaceChildren(rows);
  drawAxis();
  filter();
  follow();
}

function follow(time = video.currentTime) {
  if (!current) return;
  position = current.from + (current.photo ? 0 : time - current.start);
  $("playhead").hidden = !(position >= current.from && position <= current.to);
  $("playhead").style.left = percent(position);
  $("playing").textContent = caption(current, time);
}

function load(source) {
  if (source === current) return;
  current = source;
  video.pause();
  video.hidden = source.photo || !source.link;
  $("photo").hidden = !source.photo || !source.link;
  $("notice").textContent = source.link ? "" : "This input came from a pipe, so there is nothing to play.";
  if (source.link) (source.photo ? $("photo") : video).src = source.link;
}

function play(place) {
  const time = timeOf(place);
  load(place.source);
  if (!video.hidden) {
    video.currentTime = time + 0.001; // inside the frame, whatever the rounding
    video.play().catch(() => {}); // a failure raises the error event too
  }
  follow(time);
}

function totals() {
  const named = people.filter((person) => person.name !== null).length;
  const videos = sources.filter((source) => !source.photo), photos = sources.length - videos.length;
  const partial = sources.filter((source) => !source.whole).length;
  return [
    `${named.toLocaleString("en")} named`,
    `${(people.length - named).toLocaleString("en")} unknown`,
    videos.length && `${count(videos.length, "video")}, ${duration(sum(videos, seconds))}`,
    photos && count(photos, "photo"),
    partial && `${count(partial, "input")} read only in part`,
  ].filter(Boolean).join(" · ");
}

sources.forEach((source, i) => (source.link = links[i]));
$("totals").textContent = totals();
$("scope").append(new Option(`All ${count(sources.length, "input")}`, ""),
  ...sources.slice(0, LISTED).map((source, i) => new Option(source.source, i)));
$("scope").hidden = sources.length === 1;
$("scope").onchange = draw;
$("search").oninput = filter;
window.onresize = drawAxis;
video.ontimeupdate = () => video.readyState && follow();
video.onerror = $("photo").onerror = ({ target: element }) => {
  if (element.hidden) return;
  element.hidden = true;
  $("notice").textContent = `${current.source} is not where it was, or this browser cannot show its format.`;
};
load(sources[0]);
draw();
