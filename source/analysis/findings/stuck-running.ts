import {commandFor} from '../../config/command-for.js';
import {liveRunOf} from '../../model/connection.js';
import type {Session} from '../../model/session.js';
import {hour, minute, shortDuration} from '../../util/units.js';
import {count} from '../../util/values.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

/** A gateway that has just started may still resume the runs it lost. */
const recoveryTime = 5 * minute;
/** Where nothing shows whether the gateway is alive, a run is given this long. */
const longestSilence = hour;

export function stuckRunning({snapshot, now}: Facts): Diagnosis[] {
	const {state} = snapshot.gateway;
	const isDown = state === 'down';
	const {lastBootAt = 0} = snapshot.shared;
	// A pin or a refused message moves `updatedAt` of a dead run too.
	const beganAt = (row: Session) => row.runStartedAt ?? row.updatedAt ?? 0;
	const predatesStart = (row: Session) => beganAt(row) < lastBootAt && now - lastBootAt > recoveryTime;
	const isAbandoned = (row: Session) =>
		state === 'unknown' && now - Math.max(beganAt(row), row.updatedAt ?? 0) > longestSilence;
	// The gateway's own word outranks the times, as for a run that it has resumed.
	const liveState = (row: Session) => liveRunOf(snapshot.connection, row)?.state;
	const isStuck = (row: Session) =>
		liveState(row) ? liveState(row) === 'stuck' : isDown || predatesStart(row) || isAbandoned(row);
	const stuck = snapshot.sessions.filter(row => row.status === 'running' && isStuck(row));
	const isGatewaysWord = stuck.every(liveState);
	const fromDisk = isDown
		? 'The gateway is down.'
		: stuck.every(isAbandoned)
			? `The gateway recorded no stop and cannot be seen from here, and these rows have not been written for over ${shortDuration(longestSilence)}.`
			: `The gateway started ${shortDuration(now - lastBootAt)} ago, after ${stuck.some(liveState) ? 'some of ' : ''}these runs began.`;
	return ifAny(stuck, first => ({
		cause: 'stuck',
		severity: 'warning',
		title: `${count(stuck.length, 'session')} marked running with no run behind it`,
		basis: isGatewaysWord ? 'gateway' : 'observed',
		keys: stuck.map(row => row.key),
		evidence: [
			isGatewaysWord ? 'The gateway says that nothing is working on them.' : fromDisk,
			...listed(stuck, row => `${row.key}, running for ${shortDuration(now - beganAt(row))}`),
			...(snapshot.release.rules.protectsConversations ? ['Cleanup never takes a running row.'] : []),
		],
		fix: {
			summary:
				'With the gateway up, check the chat, abort the run with /stop, and reset the session if it stays running.',
			command: commandFor(snapshot, 'clawloupe', '--agent', first.agentId, 'reset', '--', first.key),
		},
		lead: {to: 'session', key: first.key},
	}));
}
