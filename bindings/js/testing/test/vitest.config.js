export default { test: { include: ["verdicts.js"], testTimeout: 60_000 } };
