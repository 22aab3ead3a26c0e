// A task runner that logs each finished task above a status line.
// Usage: node app.mjs --tasks N [--static]
import { parseArgs } from 'node:util';
import { Box, Static, Text, render, useApp } from 'ink';
import { createElement as h, useEffect, useState } from 'react';

const { values } = parseArgs({ options: { tasks: { type: 'string' }, static: { type: 'boolean' } } });
const total = Number(values.tasks ?? 30);

/** @param {number} task */
const logLine = (task) => h(Text, { key: task }, h(Text, { color: 'green' }, '✔'), ` compiled module ${task}`);

/** @returns {import('react').ReactElement} */
function App() {
  const { exit } = useApp();
  const [done, setDone] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => (done < total ? setDone(done + 1) : exit()), 40);
    return () => clearTimeout(timer);
  }, [done]);

  const tasks = Array.from({ length: done }, (_, index) => index + 1);
  // Ink redraws all that is not static on every change, and clears the terminal once that is
  // taller than the screen. `Static` prints each line once.
  const log = values.static ? h(Static, { items: tasks }, logLine) : tasks.map(logLine);
  return h(Box, { flexDirection: 'column' }, log, h(Text, { bold: true }, `${done} of ${total}`));
}

render(h(App));
