import {parsePeer} from '../model/routing/message.js';
import type {Inbound} from '../questions/trace.js';
import {Failure, usageError} from '../util/failure.js';
import {traceBlocks} from '../wording/trace.js';
import type {Command, Invocation} from './command.js';
import {resetFields, withNulls} from './json-fields.js';

function inboundFrom({flags}: Invocation): Inbound {
	const {channel, peer, parentPeer, cron, hook} = flags;
	const subjects = [channel ?? peer, cron, hook].filter(Boolean).length;
	if (subjects === 1 && cron) return {automation: 'cron', id: cron};
	if (subjects === 1 && hook) return {automation: 'hook', id: hook};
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
	return {message, senderId: flags.sender, mentioned: flags.mentioned};
}

export const runRoute: Command = invocation => {
	const trace = invocation.ask('trace', {inbound: inboundFrom(invocation)});
	const {destinations, isMessage, accountId, override, matchedBy, steps, watcher, admission} = trace;
	const [destination] = destinations;
	const advice = isMessage ? 'Add a binding for its channel and account.' : 'Name one with --agent.';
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
				admission:
					admission && withNulls({verdict: admission.verdict, reason: admission.reason, source: admission.source}),
				agentId: destination?.agentId,
				sessionKey: destination?.key,
				sessionKeys: destinations.map(({key}) => key),
				accountId,
				override,
				matchedBy: destination && matchedBy,
				steps: steps.map(({step, outcome, reason, source}) => withNulls({step, outcome, reason, source})),
				exists: destination ? destination.exists : false,
				writers: destination?.senders.listed.map(({channel, id, inContext}) => withNulls({channel, id, inContext})),
				reset: destination && {
					...resetFields(destination.freshness),
					mode: destination.policy.mode,
					source: destination.policy.source?.join('.') ?? null,
				},
				withheld:
					destination?.withheld && withNulls({by: destination.withheld.by, source: destination.withheld.source}),
				recoveryGaveUp: destination?.session?.trouble?.recoveryGaveUp,
				watcher,
			}),
		text: () => [{prose: traceBlocks(trace, invocation.overview.clock)}],
	};
};
