import {renameSync, rmSync, symlinkSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import {expect, test} from 'vitest';
import {profilesAround} from '../../source/sources/profiles.js';
import {scratch, writeFiles} from '../support/folders.js';
import {open, run} from '../support/program.js';
import {jsonState, State} from '../support/state.js';

const shared = () =>
	new State().message('agent:main:main', 'telegram', 'direct:1').message('agent:main:main', 'telegram', 'direct:2');
const healthy = (label = 'Garden') => new State({sessions: {'agent:main:notes': {label}}});

/** A home with a state directory under each of these names. */
function homeWith(profiles) {
	const HOME = scratch();
	for (const [name, state] of Object.entries(profiles))
		renameSync(state.stop?.().dir ?? state, `${HOME}/.openclaw${name === 'default' ? '' : `-${name}`}`);
	return {HOME};
}

test('profiles lists each with its release, state and findings', () => {
	const env = homeWith({default: healthy(), old: jsonState({}), work: shared()});
	expect(run(['profiles', '--json'], {env}).json.profiles).toMatchObject([
		{name: 'default', release: '2026.9.6', gateway: 'down', sessions: 1, findings: {critical: 0}, error: null},
		{name: 'old', release: '2026.7.35', stateDir: `${env.HOME}/.openclaw-old`},
		{name: 'work', findings: {critical: 1}},
	]);
	expect(run(['profiles'], {env}).stdout).toMatch(/^work +~\/\.openclaw-work +2026\.9\.6 +down +1 +1 critical/m);
	expect(run(['profiles', '--json'], {env: {HOME: scratch()}})).toMatchObject({status: 0, json: {profiles: []}});
});

test('check --all-profiles gives the worst exit code, and one that cannot be read stops no other', () => {
	const env = homeWith({home: healthy(), work: shared()});
	const check = (...flags) => run(['check', '--all-profiles', ...flags], {env});
	expect(check('--json')).toMatchObject({
		status: 1,
		json: {
			profiles: [
				{name: 'home', findings: []},
				{name: 'work', findings: [{id: 'dm-shared'}]},
			],
		},
	});
	writeFiles(env.HOME, {'.openclaw-far/openclaw.json': {gateway: {mode: 'remote'}}});
	expect(check()).toMatchObject({
		status: 2,
		stdout: expect.stringMatching(/^far[^]*Not checked[^]*^home[^]*No findings[^]*^work[^]*dm-shared/m),
		stderr: expect.stringMatching(/far: .*remote[^]*ssh -t HOST/),
	});
	expect(check('--profile', 'home').stderr).toContain('--profile is about one directory');
	expect(run(['check', '--all-profiles'], {env: {HOME: scratch()}}).status).toBe(2);
});

test('what the shell or the flags say about one gateway reaches no other', () => {
	const {HOME} = homeWith({default: healthy(), work: healthy()});
	const env = {
		HOME,
		OPENCLAW_STATE_DIR: `${HOME}/.openclaw-work`,
		OPENCLAW_GATEWAY_TOKEN: 'of-work',
		CLAWLOUPE_READ_ONLY: '1',
	};
	const flags = {readOnly: true, agent: 'ops', config: '/work.json'};
	const [other, own] = profilesAround({flags, env});
	expect([other.flags, other.env]).toEqual([
		{readOnly: true, profile: 'default'},
		{HOME, CLAWLOUPE_READ_ONLY: '1'},
	]);
	expect(own).toMatchObject({name: 'work', flags, env});
});

test('a directory that is no profile is listed too, and a linked one only once', () => {
	const {HOME} = homeWith({work: healthy()});
	const {dir} = healthy();
	const names = () => profilesAround({flags: {stateDir: dir}, env: {HOME}}).map(({name}) => name);
	expect(names()).toEqual([undefined, 'work']);
	symlinkSync(dir, `${HOME}/.openclaw-linked`);
	expect(names()).toEqual(['linked', 'work']);
});

test('the UI switches between them, and marks and filters stay behind', async () => {
	const env = homeWith({default: healthy(), work: shared()});
	const ui = await open(['--read-only'], {env, columns: 80, rows: 24});
	ui.press('/Garden\r', 'x');
	await ui.until('1 marked');
	ui.press('9');
	await ui.until(/default \(open\) +2026\.9\.6 +down +none[^]*work +2026\.9\.6 +down +1 critical/);
	expect(ui.lines[1]).toMatch(/^ 1 2 3 4 Routing .* 9 Gateway +read-only/);
	// The last key is typed ahead, and belongs to the profile that opens.
	ui.press('j\r6');
	await ui.until(/openclaw-work[^]*read-only[^]*share/);
	ui.press('9');
	await ui.selects('work (open)');
	ui.press('k', 'enter');
	await ui.until(/Sessions 1 [^]*Garden/);
	expect(ui.screen).not.toContain('marked');
	ui.press('q');
	expect([await ui.exited, ui.isRestored]).toEqual([0, true]);
});

test('with several profiles and no default one, the UI starts on their list', async () => {
	const ui = await open([], {env: homeWith({home: healthy('Kitchen'), work: healthy('Office')})});
	await ui.selects('home (open)');
	ui.press('j', 'enter');
	await ui.until('Office');
});

test('a profile that cannot be opened says why, and the screen stays', async () => {
	const env = homeWith({default: healthy(), work: healthy('Office')});
	rmSync(`${env.HOME}/.openclaw-work/agents`, {recursive: true});
	writeFiles(env.HOME, {'.openclaw-work/openclaw.json': {gateway: {mode: 'remote'}}});
	rmSync(`${env.HOME}/.openclaw-work/state`, {recursive: true});
	const ui = await open([], {env});
	ui.press('9');
	await ui.until(/work .*remote/);
	ui.press('j', 'enter');
	await ui.until(() => ui.lines.at(-1).includes('"remote"'));
	ui.press('1');
	await ui.until('Garden');
});

test.each([0, 40, 80, 120])('Ctrl+C %i ms into a switch ends the program', async delay => {
	const ui = await open([], {env: homeWith({default: healthy(), work: healthy()})});
	ui.press('9');
	await ui.until(/work +~/);
	ui.press('j', 'enter');
	await sleep(delay);
	ui.press('ctrl+c');
	expect([await ui.exited, ui.isRestored]).toEqual([0, true]);
});
