import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {copyOf} from '../support/folders.js';
import {open} from '../support/program.js';
import {recordingsDir} from '../support/recordings.js';
import {emptyProject, nodeOf, npm, pack, projectDir, withNode} from '../support/toolchain.js';

const root = mkdtempSync(path.join(tmpdir(), 'clawloupe-install-'));
let tarball;

beforeAll(() => {
	tarball = pack(path.join(root, 'packed'));
});

afterAll(() => rmSync(root, {recursive: true, force: true}));

async function expectOpens(program, node) {
	const {PATH} = withNode(node);
	const terminal = await open(['--state-dir', copyOf(path.join(recordingsDir(), '2026.9.6', 'state'))], {
		command: [program],
		env: {PATH},
	});
	await terminal.until(/findings[^]*Sessions 20/);
	terminal.press('q');
	expect(await terminal.exited).toBe(0);
}

describe.each([20, 24])('on Node %i', major => {
	test('the tarball installs globally, with the SQLite binding as its only dependency', async () => {
		const [node, prefix] = [nodeOf(major), emptyProject(path.join(root, `global-${major}`))];
		npm(node, root, 'install', '--global', '--prefix', prefix, '--allow-scripts=better-sqlite3', tarball);
		const installed = JSON.parse(readFileSync(path.join(prefix, 'lib/node_modules/clawloupe/package.json'), 'utf8'));
		expect(Object.keys(installed.dependencies)).toEqual(['better-sqlite3']);
		await expectOpens(path.join(prefix, 'bin', 'clawloupe'), node);
	});

	test('a git URL installs into a project', async () => {
		const [node, project] = [nodeOf(major), emptyProject(path.join(root, `project-${major}`))];
		npm(node, project, 'install', `git+file://${projectDir}`);
		await expectOpens(path.join(project, 'node_modules/.bin/clawloupe'), node);
	});
});
