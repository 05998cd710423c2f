import {commandFor} from '../../config/command-for.js';
import {liveRunOf} from '../../model/connection.js';
import type {Session} from '../../model/session.js';
import {minute, shortDuration} from '../../util/units.js';
import {count} from '../../util/values.js';
import {ifAny, listed, type Diagnosis, type Facts} from './finding.js';

/** A gateway that has just started may still resume the runs it lost. */
const recoveryTime = 5 * minute;

export function stuckRunning({snapshot, now}: Facts): Diagnosis[] {
	const isDown = snapshot.gateway.state === 'down';
	const {lastBootAt = 0} = snapshot.shared;
	// A pin or a refused message moves `updatedAt` of a dead run too.
	const beganAt = (row: Session) => row.runStartedAt ?? row.updatedAt ?? 0;
	const predatesStart = (row: Session) => beganAt(row) < lastBootAt && now - lastBootAt > recoveryTime;
	// The gateway's own word outranks the times, as for a run that it has resumed.
	const liveState = (row: Session) => liveRunOf(snapshot.connection, row)?.state;
	const isStuck = (row: Session) => (liveState(row) ? liveState(row) === 'stuck' : isDown || predatesStart(row));
	const stuck = snapshot.sessions.filter(row => row.status === 'running' && isStuck(row));
	const isGatewaysWord = stuck.every(liveState);
	const fromDisk = isDown
		? 'The gateway is down.'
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
