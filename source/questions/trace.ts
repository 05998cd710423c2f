import {bindingEdit} from '../analysis/chat-binding.js';
import {messageFrom} from '../analysis/conversations.js';
import {findSession} from '../analysis/lookup.js';
import {chatsIn} from '../analysis/senders.js';
import {proposalFragment, requireAccepted} from '../analysis/simulation.js';
import {traceAutomation, traceMessage} from '../analysis/trace.js';
import type {Config} from '../config/config.js';
import type {Edit} from '../config/edits.js';
import type {Writer} from '../model/admission/admission.js';
import {channelOf} from '../model/channels/index.js';
import {restOf, splitThread} from '../model/keys.js';
import type {Message} from '../model/routing/message.js';
import type {Session, SessionRef} from '../model/session.js';
import type {Snapshot} from '../store/snapshot.js';
import {derived} from '../util/derived.js';
import {traceReport, type TraceReport} from '../wording/trace-steps.js';
import {type Context} from './context.js';
import {proposalOf} from './simulation.js';

/** What can be traced: a channel's message, or a cron job or hook. */
export type Inbound =
	| ({readonly message: Message} & Writer)
	| {readonly automation: 'cron' | 'hook'; readonly id: string; readonly agentId?: string};

type Params = {
	readonly inbound: Inbound;
	/** What-ifs. With any list, even an empty one, they and `--set` must be acceptable to the gateway. */
	readonly edits?: readonly Edit[];
	readonly mostSenders?: number;
};

const traceUnder = derived((saved: Snapshot, {inbound, edits, mostSenders}: Params, config: Config) => {
	const {savedConfig, now} = saved;
	const snapshot = saved.with({config});
	const isWhatIf = config !== savedConfig;
	if (edits && isWhatIf) requireAccepted(savedConfig, config);
	const traced =
		'message' in inbound
			? traceMessage(snapshot, inbound.message, now, {senderId: inbound.senderId, mentioned: inbound.mentioned})
			: traceAutomation(snapshot, inbound.automation, inbound.id, now, inbound.agentId);
	const destinations = traced.destinations.map(({senders, ...rest}) => ({
		...rest,
		senders: {...senders, listed: senders.listed.slice(0, mostSenders)},
	}));
	return {...traceReport(traced), destinations, isWhatIf};
});

export const trace = (context: Context, params: Params): TraceReport & {readonly isWhatIf: boolean} =>
	traceUnder(context.snapshot, params, params.edits ? proposalOf(context, params.edits) : context.snapshot.config);

function inboundOf(snapshot: Snapshot, session: Session | undefined): Inbound | undefined {
	if (!session) return undefined;
	const [, kind, id = ''] = /^(cron|hook):(.+?)(:run:.*)?$/s.exec(restOf(session.key)) ?? [];
	if (kind === 'cron' || kind === 'hook') return {automation: kind, id, agentId: session.agentId};
	const [latest] = chatsIn(snapshot, session).toSorted((a, b) => (b.lastAt ?? 0) - (a.lastAt ?? 0));
	if (!latest) return undefined;
	const suffix = splitThread(session.key).threadId;
	const {threadIn = String} = channelOf(latest.channel);
	return {message: {...messageFrom(latest), threadId: suffix && threadIn(suffix, latest.peer)}};
}

/** Something like what last reached the session. `orAny` falls back on the latest chat of any session. */
export function latestInbound(
	{snapshot}: Context,
	{session, orAny}: {readonly session?: Pick<SessionRef, 'agentId' | 'key'>; readonly orAny?: boolean},
): Inbound | undefined {
	const own = session && inboundOf(snapshot, findSession(snapshot, session.key, session.agentId));
	return (
		own ??
		(orAny
			? inboundOf(
					snapshot,
					snapshot.sessions.find(({delivery}) => delivery),
				)
			: undefined)
	);
}

type BindingParams = {readonly message: Message; readonly agentId: string; readonly edits: readonly Edit[]};

/** The what-ifs that also send one chat to an agent, with the fragment for all of them. */
export function bindingFor(context: Context, {message, agentId, edits}: BindingParams) {
	const {snapshot} = context;
	const edit = bindingEdit(snapshot, proposalOf(context, edits), {message, agentId, now: snapshot.now});
	const all = [...edits, edit];
	return {edits: all, fragment: proposalFragment(snapshot.savedConfig, proposalOf(context, all)) ?? ''};
}
