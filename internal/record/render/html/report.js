// Text from the results reaches the page only as text nodes and attribute values, never as markup.
const data = JSON.parse(document.getElementById('data').textContent);
const $ = selector => document.querySelector(selector);
const severity = ['skip', 'pass', 'warn', 'fail', 'timeout', 'crash', 'error'];
const hiddenStatuses = new Set(['pass', 'skip']);
let column;

function el(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}
const row = (cell, ...items) => el('tr', {}, ...items.map(item => el(cell, {}, ...[item].flat())));
const tag = (status, text = status) => el('span', {className: 'tag ' + status}, text);
const note = text => el('p', {className: 'note'}, text);
const statusOf = (c, i) => data.Statuses[c.Statuses[i]];
const groupOf = name => (/^files\/[^/]*\./.test(name) ? 'files' : name.split('/', 2).join('/'));
const counted = (n, noun) => `${n} ${noun}${n === 1 ? '' : 's'}`;

function fill(section, nodes) {
  $(section).hidden = nodes.length === 0;
  $(section + ' > div').replaceChildren(...nodes);
}

// Returns a <details> element whose content is built when it is first opened.
function lazy(summary, content) {
  const node = el('details', {}, el('summary', {}, ...summary));
  node.addEventListener('toggle', () => node.append(...content()), {once: true});
  return node;
}

// Shows a long list a page at a time.
function paged(items, size, show) {
  const list = el('div', {}),
    more = el('button', {onclick: next});
  function next() {
    list.append(...items.slice(list.children.length, list.children.length + size).map(show));
    more.textContent = `Show more of the other ${items.length - list.children.length}`;
    more.hidden = list.children.length === items.length;
  }
  next();
  return [list, more];
}

// Returns the message and the pictures of case i. A large report leaves some messages out.
function detail(i) {
  const d = column.Details[i];
  if (!d) {
    const again = `again: clconform run ${column.Names[i]} --seed ${column.Runs[0].seed}`;
    const cause = column.causeOf.get(i);
    return [el('pre', {}, cause ? `${cause}\n${again}` : again)];
  }
  return [
    el('pre', {}, d.Message),
    ...(d.Pictures || []).map(p =>
      el('figure', {}, el('img', {src: 'data:image/png;base64,' + p.PNG, alt: p.Title}), el('figcaption', {}, p.Title)),
    ),
  ];
}
const caseItem = i =>
  lazy([tag(statusOf(column, i)), el('span', {className: 'name'}, column.Names[i])], () => detail(i));

function showVerdict() {
  const card = (c, k) => {
    const count = {};
    for (const digit of c.Statuses) count[data.Statuses[digit]] = (count[data.Statuses[digit]] || 0) + 1;
    const ran = c.Names.length - (count.skip || 0);
    let [status, verdict] = ran ? ['pass', 'Nothing unexpected'] : ['skip', 'Nothing ran'];
    if (c.Unexpected) [status, verdict] = ['fail', counted(c.Unexpected, 'unexpected result')];
    const onclick = () => {
      $('#device').selectedIndex = k;
      showDevice();
    };
    return el(
      'button',
      {className: `card ${status}`, title: c.Device, ariaPressed: String(c === column), onclick},
      el('b', {}, c.Short),
      el('strong', {}, verdict + (c.Known ? `, ${c.Known} known` : '')),
      el('span', {}, ...data.Statuses.filter(s => count[s]).flatMap(s => [tag(s, `${count[s]} ${s}`), ' '])),
    );
  };
  fill('#verdict', [
    ...(data.Warnings || []).map(text => el('p', {}, tag('warn', 'Incomplete'), text)),
    el('div', {className: 'cards'}, ...data.Columns.map(card)),
    note(
      `${column.Device}: ${column.Runs[0].profile} profile, seed ${column.Runs[0].seed}, clconform ${column.Runs[0].version}`,
    ),
    ...(column.Startup ? [note('The driver printed at start-up:'), el('pre', {}, column.Startup)] : []),
  ]);
}

function showSummary() {
  const groups = new Map(),
    total = data.Columns.map(() => ({}));
  data.Columns.forEach((c, k) =>
    c.Names.forEach((name, i) => {
      const group = groupOf(name),
        status = statusOf(c, i);
      if (!groups.has(group))
        groups.set(
          group,
          data.Columns.map(() => ({})),
        );
      for (const counts of [groups.get(group)[k], total[k]]) counts[status] = (counts[status] || 0) + 1;
    }),
  );
  const cells = counts =>
    counts.map(count => data.Statuses.filter(s => count[s]).flatMap(s => [tag(s, `${count[s]} ${s}`), ' ']));
  const link = group => el('a', {href: '#cases', onclick: () => search(group + '/')}, group);
  fill('#summary', [
    el(
      'table',
      {},
      row('th', 'Group', ...data.Columns.map(c => c.Short)),
      ...[...groups.keys()].sort().map(group => row('td', link(group), ...cells(groups.get(group)))),
      row('th', 'Total', ...cells(total)),
    ),
    ...data.Columns.filter(c => c.Facts).map(c =>
      note(`${c.Short}: ` + c.Facts.map(fact => `${fact.Key}: ${fact.Value}`).join('; ')),
    ),
  ]);
}

// Shows the worst status of the sampling cases, with a column for each image format and a row for each sampler.
function showHeatMap() {
  const formatSegments = 'order=([^/]+)/type=([^/]+)';
  const samplerSegments = 'filter=([^/]+)/address=([^/]+)/coords=([^/]+)';
  const samplingCase = new RegExp(`^images/sample/.*/(${formatSegments})/(${samplerSegments})`);
  const formats = new Map(),
    samplers = new Map();
  column.Names.forEach((name, i) => {
    const match = samplingCase.exec(name);
    if (!match) return;
    const [, format, order, type, sampler, filter, address, coords] = match;
    if (!formats.has(format)) formats.set(format, {label: `${order} ${type}`, worst: new Map()});
    samplers.set(sampler, `${filter} ${address} ${coords}`);
    const worst = formats.get(format).worst;
    worst.set(sampler, Math.max(worst.get(sampler) || 0, severity.indexOf(statusOf(column, i))));
  });
  const claimed = [...formats].filter(([, f]) => [...f.worst.values()].some(worst => worst > 0));
  const cell = (format, f, sampler) => {
    const status = severity[f.worst.get(sampler)];
    if (!status) return el('td', {});
    const onclick = () => {
      search(`${format}/${sampler}`);
      $('#cases').scrollIntoView();
    };
    return el(
      'td',
      {className: status, title: `${f.label}, ${samplers.get(sampler)}: ${status}`, onclick},
      {pass: '', skip: '', warn: '!'}[status] ?? '×',
    );
  };
  const header = row('th', '', ...claimed.map(([, f]) => f.label));
  const rows = [...samplers.keys()].sort().map(sampler => {
    const cells = claimed.map(([format, f]) => cell(format, f, sampler));
    return el('tr', {}, el('th', {}, samplers.get(sampler)), ...cells);
  });
  const swatches = ['pass', 'warn', 'fail', 'crash'].map(s => tag(s, '■ ' + s));
  const help =
    'Each cell shows the worst status among the image shapes. A blank cell is undefined or was not run. ' +
    'Click a cell to see its cases.';
  const legend = el('p', {className: 'note'}, ...swatches, help);
  fill('#heat', claimed.length === 0 ? [] : [el('table', {}, header, ...rows), legend]);
}

function showCauses() {
  const causes = column.Causes.filter(cause => cause.Status !== 'skip'); // the worst first, and the known ones last
  const heading = cause => [
    tag(cause.Status, cause.Counts + (cause.Known ? ', known' : '')),
    cause.Text,
    el('span', {className: 'when'}, cause.Diagnosis),
  ];
  const item = cause =>
    lazy(heading(cause), () => {
      const first = cause.Cases.find(i => column.Details[i]?.Pictures) ?? cause.Cases[0];
      const others = cause.Cases.filter(i => i !== first);
      return [el('p', {className: 'name'}, column.Names[first]), ...detail(first), ...paged(others, 20, caseItem)];
    });
  const classOf = cause => (cause.Known ? 'Known' : cause.Class);
  const section = title => {
    const members = causes.filter(cause => classOf(cause) === title);
    return [el('h3', {}, title), el('div', {}, ...paged(members, 6, item))];
  };
  fill('#causes', causes.length === 0 ? [note('None.')] : [...new Set(causes.map(classOf))].flatMap(section));
}

function showCoverage() {
  const colours = {skipped: 'warn', 'not covered': 'skip', checked: 'pass'};
  const claims = Object.keys(colours).map(standing => [standing, column.Coverage.filter(c => c.standing === standing)]);
  const skips = column.Causes.filter(cause => cause.Status === 'skip');
  const claimRow = c => row('td', el('span', {className: 'name'}, c.claim), `${c.standing} ${c.detail}`);
  const claimItem = ([standing, list]) => {
    const summary = [tag(colours[standing], counted(list.length, 'claim')), standing];
    return lazy(summary, () => [el('table', {}, ...list.map(claimRow))]);
  };
  const skipItem = cause => {
    const diagnosis = el('span', {className: 'when'}, cause.Diagnosis);
    const summary = [tag('skip', cause.Cases.length + ' skip'), cause.Text, diagnosis];
    return lazy(summary, () => paged(cause.Cases, 20, caseItem));
  };
  const claimItems = claims.filter(([, list]) => list.length > 0).map(claimItem);
  const skipItems = skips.length === 0 ? [] : paged(skips, 8, skipItem);
  fill('#coverage', [...claimItems, ...skipItems]);
}

function showCases() {
  const words = $('#search').value.toLowerCase().split(/\s+/).filter(Boolean),
    found = [];
  column.Names.forEach((name, i) => {
    const hasWord = word => name.includes(word) || column.causeOf.get(i)?.toLowerCase().includes(word);
    if (!hiddenStatuses.has(statusOf(column, i)) && words.every(hasWord)) found.push(i);
  });
  fill('#cases', [note(`${found.length} of ${counted(column.Names.length, 'case')}`), ...paged(found, 25, caseItem)]);
}

function search(text) {
  $('#search').value = text;
  hiddenStatuses.clear();
  for (const box of document.querySelectorAll('#filters input')) box.checked = true;
  showCases();
}

function showBench() {
  const groups = new Map();
  for (const b of column.Bench) groups.set(groupOf(b.Name), [...(groups.get(groupOf(b.Name)) || []), b]);
  const tables = [...groups].flatMap(([group, rows]) => {
    const top = Math.max(...rows.map(b => b.Rate)) || 1;
    const benchRow = b => {
      const name = el('span', {className: 'name'}, b.Name.slice(group.length + 1));
      const bar = el('div', {className: b.Cached ? 'bar cached' : 'bar', style: `width: ${(100 * b.Rate) / top}%`});
      const spread = b.Repeats && `spread ${(100 * b.Spread).toFixed(1)} % of ${b.Repeats}`;
      const notes = el('span', {className: 'note'}, [spread, b.Notes].filter(Boolean).join(', '));
      return row('td', name, bar, b.Figure, trend(b.Name), notes);
    };
    return [el('h3', {}, group), el('table', {}, ...rows.map(benchRow))];
  });
  fill('#bench', [...charts(), ...tables]);
}

function showDevice() {
  column = data.Columns[$('#device').selectedIndex];
  [showVerdict, showCauses, showHeatMap, showCoverage, showCases, showBench].forEach(show => show());
}

data.Columns ||= [];
for (const c of data.Columns) {
  for (const list of ['Names', 'Causes', 'Coverage', 'Bench']) c[list] ||= [];
  c.causeOf = new Map(c.Causes.flatMap(cause => cause.Cases.map(i => [i, cause.Text])));
  $('#device').append(el('option', {}, c.Short));
}
$('#filters').append(
  ...data.Statuses.map(status =>
    el(
      'label',
      {},
      el('input', {
        type: 'checkbox',
        checked: !hiddenStatuses.has(status),
        id: 'show-' + status,
        onchange: event => {
          if (event.target.checked) hiddenStatuses.delete(status);
          else hiddenStatuses.add(status);
          showCases();
        },
      }),
      tag(status),
    ),
  ),
);
$('#device').onchange = showDevice;
$('#search').oninput = showCases;
showSummary();
if (data.Columns.length > 0) showDevice();
