import {execFileSync} from 'node:child_process';
import {chmodSync, cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync} from 'node:fs';
import {tmpdir} from 'node:os';
import path from 'node:path';
import {afterAll, beforeAll, describe, expect, onTestFinished, test} from 'vitest';
import {dockerRecipe, sshRecipe} from '../../source/model/elsewhere.js';
import {copyOf} from '../support/folders.js';
import {open} from '../support/program.js';
import {recordingsDir} from '../support/recordings.js';
import {Terminal} from '../support/terminal.js';
import {emptyProject, nodeOf, npm, pack, projectDir, withNode} from '../support/toolchain.js';

// Most of this suite's time goes to compiling SQLite, whose speed does not matter here.
Object.assign(process.env, {CFLAGS: '-O0', CXXFLAGS: '-O0', JOBS: 'max'});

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

describe.each([20, 22, 24])('on Node %i', major => {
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

const nobody = '65534';
const isRoot = process.getuid() === 0;

/** As in OpenClaw's image: Node 24, a user that is not root, and no compiler, make or Python to be found. */
function bareAccount(folder) {
	const [home, bin] = [`${folder}/home`, `${folder}/bin`];
	mkdirSync(bin, {recursive: true});
	cpSync(path.resolve(nodeOf(24), '../..'), `${folder}/node`, {recursive: true, verbatimSymlinks: true});
	symlinkSync('/bin/sh', `${bin}/sh`);
	cpSync(copyOf(path.join(recordingsDir(), '2026.9.6', 'state')), `${home}/.openclaw`, {recursive: true});
	cpSync(tarball, `${home}/clawloupe.tgz`);
	chmodSync(root, 0o755);
	if (isRoot) execFileSync('chown', ['-R', nobody, folder]);
	const asUser = isRoot ? ['/usr/bin/setpriv', '--reuid', nobody, '--regid', nobody, '--clear-groups'] : [];
	const network = Object.entries(process.env).filter(([name]) => /proxy|ca_certs|ssl_cert/i.test(name));
	const registry = npm(process.execPath, root, 'config', 'get', 'registry').trim();
	const env = {
		...Object.fromEntries(network),
		HOME: home,
		PATH: `${folder}/node/bin:${bin}`,
		npm_config_registry: registry,
		// The copy of Node would look for its settings where the original is, which this user may not enter.
		OPENSSL_CONF: '/dev/null',
	};
	return {home, env, asUser};
}

test('the recipes for a container and another host work with no root and no compiler', async () => {
	const {home, env, asUser} = bareAccount(path.join(root, 'image'));
	for (const recipe of [dockerRecipe, sshRecipe]) {
		const there = /'(.*)'$/.exec(recipe)[1].replace('/tmp/', `${home}/`);
		const terminal = new Terminal([], {command: [...asUser, '/bin/sh', '-c', `cd && ${there}`], env});
		onTestFinished(() => terminal.close());
		await terminal.until(/findings[^]*Sessions 20/, 300_000);
		terminal.press('q');
		expect(await terminal.exited).toBe(0);
	}
});
