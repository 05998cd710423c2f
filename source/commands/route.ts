import {parsePeer, traceAutomation, traceMessage, type Trace} from '../analysis/trace.js';
import {Failure, usageError} from '../util/failure.js';
import {traceBlocks} from '../wording/trace.js';
import {traceSteps} from '../wording/trace-steps.js';
import type {Command, Invocation} from './command.js';
import {resetFields, withNulls} from './json-fields.js';

function traceFrom({snapshot, clock: {now}, flags}: Invocation): Trace {
	const {channel, peer, parentPeer, cron, hook} = flags;
	const subjects = [channel ?? peer, cron, hook].filter(Boolean).length;
	if (subjects === 1 && cron) return traceAutomation(snapshot, 'cron', cron, now);
	if (subjects === 1 && hook) return traceAutomation(snapshot, 'hook', hook, now);
	if (subjects !== 1 || !channel || !peer)
		throw usageError('route needs --channel C with --peer KIND:ID, or --cron JOB, or --hook ID.');
	const message = {
		channel,
		accountId: flags.account,
		peer: parsePeer(peer),
		parentPeer: parentPeer ? parsePeer(parentPeer) : undefined,
		guildId: flags.guild,
		teamId: flags.team,
		memberRoleIds: flags.role,
		threadId: flags.thread,
	};
	return traceMessage(snapshot, message, now);
}

export const runRoute: Command = invocation => {
	const trace = traceFrom(invocation);
	const {destinations, route, automation, watcher} = trace;
	const [destination] = destinations;
	const advice = route ? 'Add a binding for its channel and account.' : 'Name one with --agent.';
	return {
		failure: destination
			? undefined
			: new Failure(
					'no-owner',
					`No agent owns this message: ownership is explicit, and nothing claims it. ${advice}`,
					1,
				),
		json: () =>
			withNulls({
				agentId: destination?.agentId,
				sessionKey: destination?.key,
				sessionKeys: destinations.map(({key}) => key),
				accountId: route?.message.accountId,
				override: route?.override?.kind,
				matchedBy: destination && (route?.matchedBy ?? automation?.kind),
				steps: traceSteps(trace).map(({step, outcome, reason, source}) => withNulls({step, outcome, reason, source})),
				exists: destination ? destination.exists : false,
				writers: destination?.senders.map(({channel, id, inContext}) => withNulls({channel, id, inContext})),
				reset: destination && {
					...resetFields(destination.freshness),
					mode: destination.policy.mode,
					source: destination.policy.source?.join('.') ?? null,
				},
				watcher,
			}),
		text: () => [{prose: traceBlocks(trace, invocation.clock)}],
	};
};
