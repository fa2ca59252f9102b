'use strict';
// The charts of benchmarks. report.js follows this file in the same script.

function svg(tag, attributes, ...children) {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Draws one benchmark over the runs of this device, oldest first. Up is faster. The height covers at least a fifth
// of the best speed, so that noise does not look like a large change.
function trend(name) {
  const started = c => c.Runs.find(run => run.bench)?.started ?? '';
  const points = data.Columns.filter(c => c.Hardware === column.Hardware)
    .sort((a, b) => started(a).localeCompare(started(b)))
    .map(c => ({c, b: c.Bench.find(b => b.Name === name && b.Speed)}))
    .filter(point => point.b);
  if (points.length < 2) return '';
  const speeds = points.map(({b}) => b.Speed),
    top = Math.max(...speeds),
    bottom = Math.min(...speeds, 0.8 * top);
  const at = i => [5 + (150 * i) / (points.length - 1), 4 + (22 * (top - speeds[i])) / (top - bottom)];
  const percent = 100 * (speeds.at(-1) / speeds[0] - 1);
  const format = {signDisplay: 'exceptZero', minimumFractionDigits: 1, maximumFractionDigits: 1};
  return [
    svg(
      'svg',
      {class: 'trend', viewBox: '0 0 160 30'},
      svg('polyline', {points: points.map((_, i) => at(i)).join(' ')}),
      ...points.map(({c, b}, i) =>
        svg(
          'circle',
          {cx: at(i)[0], cy: at(i)[1], r: c === column ? 3.5 : 2},
          svg('title', {}, `${c.Short}: ${b.Figure}`),
        ),
      ),
    ),
    ` ${percent.toLocaleString('en', format)} %`,
  ];
}

// Draws a chart with two logarithmic axes. Each point of a series is [x, y, tooltip]. The series' label is next to
// its last point.
function chart(title, xTitle, xText, series) {
  const [left, right, top, bottom] = [66, 318, 12, 232],
    points = series.flatMap(s => s.points);
  function axis(values, base, from, to) {
    const log = v => Math.log2(v) / Math.log2(base);
    const low = Math.floor(log(Math.min(...values))),
      high = Math.max(Math.ceil(log(Math.max(...values))), low + 1);
    return [
      v => from + ((to - from) * (log(v) - low)) / (high - low),
      Array.from({length: high - low + 1}, (_, i) => base ** (low + i)),
    ];
  }
  const [x, xTicks] = axis(
      points.map(p => p[0]),
      16,
      left,
      right,
    ),
    [y, yTicks] = axis(
      points.map(p => p[1]),
      10,
      bottom,
      top,
    );
  const text = (x, y, anchor, words) => svg('text', {x, y, 'text-anchor': anchor}, words);
  let free = 0; // the next label must be below this height, so that labels do not overlap
  const label = s => {
    const [px, py] = s.points.at(-1),
      height = y(py) + 4;
    if (s.points.length === 1) return text(x(px), height + 14, 'middle', s.label);
    free = Math.max(free, height) + 12;
    return text(x(px) + 6, free - 12, 'start', s.label ?? '');
  };
  return el(
    'figure',
    {},
    el('figcaption', {}, title),
    svg(
      'svg',
      {class: 'chart', viewBox: '0 0 410 270', role: 'img', 'aria-label': title},
      ...xTicks.flatMap(v => [
        svg('line', {x1: x(v), x2: x(v), y1: top, y2: bottom}),
        text(x(v), bottom + 15, 'middle', xText(v)),
      ]),
      ...yTicks.flatMap(v => [
        svg('line', {x1: left, x2: right, y1: y(v), y2: y(v)}),
        text(left - 5, y(v) + 4, 'end', v.toLocaleString('en')),
      ]),
      text((left + right) / 2, bottom + 32, 'middle', xTitle),
      ...series
        .toSorted((a, b) => b.points.at(-1)[1] - a.points.at(-1)[1])
        .flatMap(s => [
          svg('polyline', {points: s.points.map(p => [x(p[0]), y(p[1])]).join(' ')}),
          label(s),
          ...s.points
            .filter(p => p[2])
            .map(p => svg('circle', {cx: x(p[0]), cy: y(p[1]), r: 3}, svg('title', {}, p[2]))),
        ]),
    ),
  );
}

function againstFootprint(title, test) {
  const points = column.Bench.filter(b => b.Name.startsWith(test) && b.Rate > 0)
    .flatMap(b => {
      const size = /size=([1-9]\d{0,6})([km])ib$/.exec(b.Name);
      return size ? [[size[1] * {k: 1, m: 1024}[size[2]], b.Rate, `${size[0]}: ${b.Figure}`]] : [];
    })
    .sort((a, b) => a[0] - b[0]);
  return points.length < 2
    ? []
    : chart(title, 'footprint', kib => (kib < 1024 ? `${kib} KiB` : `${kib / 1024} MiB`), [{points}]);
}

// Draws a roofline model. Each peak benchmark, and each product on tensor cores, is a roof. The roof slopes where
// the best uncached bandwidth is the limit. Every other arithmetic benchmark is a dot.
function roofline() {
  const bandwidth = Math.max(0, ...column.Bench.filter(b => !b.Cached).map(b => b.GBps));
  const rows = column.Bench.filter(b => b.Ops > 0 && b.Bytes > 0 && b.Rate > 0);
  const onTensorCores = b => b.Name.includes('/tensor_cores/'),
    isPeak = b => b.Name.includes('/peak/') || onTensorCores(b);
  if (!bandwidth || !rows.some(isPeak)) return [];
  const intensity = b => (isPeak(b) ? b.Rate / bandwidth : b.Ops / b.Bytes);
  const least = Math.min(...rows.map(intensity)) / 2,
    most = 16 ** Math.ceil(Math.log2(2 * Math.max(...rows.map(intensity))) / 4);
  return chart(
    'Roofline, Gop/s',
    'operations per byte',
    v => (v < 1 ? `1/${1 / v}` : v),
    rows.map(b => {
      const own = [intensity(b), b.Rate, `${b.Name}: ${b.Figure}`];
      if (!isPeak(b)) return {label: b.Name.split('/').at(-2), points: [own]};
      return {
        label: (onTensorCores(b) ? 'mma ' : '') + b.Name.split('=').at(-1),
        points: [[least, least * bandwidth], own, [most, b.Rate]],
      };
    }),
  );
}

const charts = () =>
  [
    roofline(),
    againstFootprint('Read bandwidth, GB/s', 'bandwidth/buffer/sweep/'),
    againstFootprint('Latency, ns per load', 'bandwidth/latency/chase/'),
  ].flat();
