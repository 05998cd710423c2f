import {expect, test} from 'vitest';
import {seesEveryHolder} from '../../source/store/install/processes.js';
import {hour, second} from '../../source/util/units.js';
import {scratch, writeFiles} from '../support/folders.js';
import {ask} from '../support/program.js';
import {standIn} from '../support/stand-in.js';
import {now, State} from '../support/state.js';

const deadPid = 2 ** 22 + 1;

/** A 2026.7 directory whose gateway recorded a start and no stop, with a run of some age. This process holds its database. */
function started(age) {
	const state = new State({release: '2026.7.35'}).row('gateway_boot_lifecycle', {started_at_ms: now - 9 * hour});
	const row = {sessionId: 's', status: 'running', startedAt: now - age, updatedAt: now - age};
	writeFiles(state.dir, {'agents/main/sessions/sessions.json': {'agent:main:main': row}});
	return state;
}

function verdictsOn(state, env) {
	const {gateway, findings} = ask(state.dir, ['check'], {env}).json;
	const openclaw = standIn(state, {release: '2026.7.35'});
	const {error} = ask(state.dir, ['cleanup', '--enforce', '--yes'], {env: {...openclaw.env, ...env}}).json;
	return [gateway, findings.some(({id}) => id === 'stuck-running'), error?.code];
}

test.runIf(process.platform === 'linux')('a gateway with no lock here that holds the database is elsewhere', () => {
	expect(verdictsOn(started(2 * second))).toEqual(['unseen', false, 'not-owner']);
});

test('with no holder in sight it is down only where every holder would be seen', () => {
	const [young, old] = [started(2 * second).stop(), started(2 * hour).stop()];
	const isSure = seesEveryHolder(young.sharedPath);
	expect(verdictsOn(young)).toEqual(isSure ? ['down', true, undefined] : ['unknown', false, 'not-owner']);
	expect(verdictsOn(old)).toEqual(isSure ? ['down', true, undefined] : ['unknown', true, 'not-owner']);
});

test('a dead lock of this host shows that it has crashed', () => {
	const state = started(2 * second);
	const lock = {pid: deadPid, configPath: `${state.dir}/openclaw.json`};
	const TMPDIR = scratch({[`openclaw-${process.getuid()}/gateway.0123abcd.lock`]: lock});
	expect(verdictsOn(state, {TMPDIR})).toEqual(['down', true, undefined]);
});
