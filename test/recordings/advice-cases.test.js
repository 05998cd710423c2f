import {expect, test} from 'vitest';
import {openCase} from '../support/cases.js';
import {writeFiles} from '../support/folders.js';
import {withFragment} from '../support/fragments.js';
import {run} from '../support/program.js';

const apply = ({dir, config}, {fix}) => writeFiles(dir, {'openclaw.json': withFragment(config, fix.fragment)});

test('roster-migration-keeps-owner', () => {
	const install = openCase('roster-migration-keeps-owner');
	const key = () => install.answer(...install.args[1]).json.sessionKey;
	expect(key()).toBe('agent:main:main');
	const [finding] = install.findings();
	expect(finding.fix.fragment).toMatch(/systemAgent[^]*accountId: "default"/);
	apply(install, finding);
	expect([key(), install.findings()]).toEqual(['agent:main:main', []]);
});

test('plugin-ignores-peer-binding', () => {
	expect(openCase('plugin-ignores-peer-binding').findings()).toMatchObject([
		{id: 'route-drift', fix: {summary: expect.stringMatching(/reload.*plugin/), command: null}},
	]);
});

test('explicit-roster-no-owner', () => {
	const install = openCase('explicit-roster-no-owner');
	const findings = install.findings();
	expect(findings).toMatchObject([{severity: 'warning', fix: {command: null}}]);
	expect(findings[0].evidence.join()).toContain('discord, account default has no owner');
	apply(install, findings[0]);
	expect(install.answer(...install.args[1]).json.sessionKey).toBe('agent:main:discord:channel:2001');
	expect(install.findings()).toEqual([]);
});

test('trajectory-table-dominates', () => {
	expect(openCase('trajectory-table-dominates').findings()).toMatchObject([
		{
			evidence: [expect.any(String), expect.stringMatching(/trajectory_runtime_events holds 1 GiB, about (99|100)%/)],
			fix: {summary: expect.stringContaining('Compacting frees nothing'), command: null},
		},
	]);
});

test('dead-writer-row-touched-after-boot', () => {
	expect(openCase('dead-writer-row-touched-after-boot').findings()).toMatchObject([
		{id: 'stuck-running', severity: 'warning'},
	]);
});

test('two-rows-one-target', () => {
	const install = openCase('two-rows-one-target');
	const warnings = () => install.findings().filter(finding => finding.severity === 'warning');
	const [finding] = warnings();
	expect(finding).toMatchObject({keys: ['agent:main:telegram:direct:1001', 'agent:main:main'], fix: {command: null}});
	apply(install, finding);
	expect([install.answer('config').json.valid, warnings()]).toEqual([true, []]);
});

test('startup-cannot-rewrite-streaming', () => {
	const install = openCase('startup-cannot-rewrite-streaming');
	expect(install.answer('config').json).toMatchObject({startup: 'refuses', willMigrate: false});
	const [{severity, fix}] = install.findings();
	expect([severity, fix.summary, fix.command]).toEqual([
		'critical',
		expect.not.stringMatching(/restart/i),
		expect.stringMatching(/doctor --fix && .*config validate/),
	]);
});

test('session-pinned-to-lost-auth-profile', () => {
	const install = openCase('session-pinned-to-lost-auth-profile');
	const advice = [
		install.findings().find(({id}) => id === 'turns-failing').fix.summary,
		install.answer('why', 'Ada').json.message.advice,
	];
	for (const text of advice)
		expect(text).toMatch(
			/pinned to the login big:old, and a reset keeps that pin\. Pick another login by sending \/model/,
		);
	expect(install.answer(...install.args[2]).json.pinnedLogin).toBe('big:old');
});

const cleanupText = ({dir, now}, ...flags) =>
	run(['--state-dir', dir, 'cleanup', '--now', String(now), ...flags]).stdout.replaceAll(/\s+/g, ' ');

test('cap-promises-impossible-cut', () => {
	const install = openCase('cap-promises-impossible-cut');
	expect(cleanupText(install)).toContain('cleanup cannot reach maxEntries 30, since 40 rows are protected');
	expect(cleanupText(install, '--set', 'session.maintenance.maxEntries=5000')).toMatch(
		/26 rows are past pruneAfter and kept.*26 thread/,
	);
});

test('database-alone-exceeds-budget', () => {
	const install = openCase('database-alone-exceeds-budget');
	const cause = /cannot reach the high-water mark of 16 MiB.*memory_embedding_cache/;
	const [finding, ...others] = install.findings().filter(({id}) => id.startsWith('cleanup-'));
	expect([finding.evidence.join(), others, cleanupText(install)]).toEqual([
		expect.stringMatching(cause),
		[],
		expect.stringMatching(cause),
	]);
});
