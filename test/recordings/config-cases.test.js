import {expect, test} from 'vitest';
import {openCase} from '../support/cases.js';
import {writeFiles} from '../support/folders.js';
import {withFragment} from '../support/fragments.js';
import {run} from '../support/program.js';

const printed = ({dir, release}, command) => run(['--state-dir', dir, '--release', release, command]).stdout;
const routed = install => install.answer(...install.args.find(([name]) => name === 'route'));

test('retired-keys-outside-session', () => {
	const install = openCase('retired-keys-outside-session');
	expect(install.answer('config')).toMatchObject({status: 1, json: {valid: false, willMigrate: true, corrected: null}});
	expect(install.findings()).toMatchObject([{id: 'config-invalid', cause: 'retired', severity: 'warning'}]);
	expect(routed(install).json.sessionKey).toBe('agent:main:telegram:direct:1001');
});

test('irrelevant-fault-blocks-predictions', () => {
	const install = openCase('irrelevant-fault-blocks-predictions');
	expect(routed(install)).toMatchObject({
		status: 0,
		json: {sessionKey: 'agent:main:telegram:direct:1001'},
		stderr: expect.stringMatching(/invalid.*"routing"/),
	});
	expect(install.answer('config')).toMatchObject({status: 1, json: {startup: 'refuses', willMigrate: false}});
	expect(routed(install).stderr + printed(install, 'config') + printed(install, 'check')).not.toMatch(/corrected/i);
});

test('plugins-installs-on-7-35', () => {
	const install = openCase('plugins-installs-on-7-35');
	expect([install.answer('config').json.valid, install.findings()]).toEqual([true, []]);
	expect(routed(install).json.sessionKey).toBe('agent:main:main');
});

test('bad-channel-setting-called-valid', () => {
	const install = openCase('bad-channel-setting-called-valid');
	for (const command of ['config', 'check']) {
		expect(printed(install, command)).toContain('Not checked: the settings of channels');
		expect(install.answer(command).json.unchecked.join()).toContain('channels');
	}
});

test('prune-after-misplaced', () => {
	const install = openCase('prune-after-misplaced');
	expect(install.answer('config').json.issues[0].message).toContain('belongs at session.maintenance.pruneAfter');
	expect(install.answer('cleanup').status).toBe(0);
	const mended = withFragment(install.config, install.findings()[0].fix.fragment);
	expect(mended).toEqual({agents: {defaults: {}}, session: {maintenance: {pruneAfter: '1d'}}});
	writeFiles(install.dir, {'openclaw.json': mended});
	expect(install.answer('config').json.valid).toBe(true);
});

test('variables-in-the-service-file', () => {
	const install = openCase('variables-in-the-service-file');
	expect([install.findings(), routed(install).json.sessionKey]).toEqual([[], 'agent:support:main']);
});
