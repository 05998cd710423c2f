export const release = process.env.CLAWLOUPE_TEST_RELEASE;
if (!release) throw new Error('Start this suite with "npm run test:gateway", which cuts it off from the network.');

export const since = version => release.localeCompare(version, 'en', {numeric: true}) >= 0;

export const hasSqliteStore = since('2026.8.1');
