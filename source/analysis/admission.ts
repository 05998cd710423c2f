import {cite, type Config} from '../config/config.js';
import type {Admission, Writer} from '../model/admission/admission.js';
import {admit, toolOnlySetting} from '../model/admission/index.js';
import type {Withholding} from '../model/messages/fate.js';
import type {InboundRoute} from '../model/routing/inbound.js';
import type {Router} from '../model/routing/route.js';
import {sendVerdict, type SendSubject} from '../model/send-policy.js';
import {isRoom} from '../model/session.js';
import type {Approval} from '../store/shared/pairing.js';
import type {Snapshot} from '../store/snapshot.js';
import {findSession} from './lookup.js';

export const approvalsOn = ({shared}: Snapshot, channel: string, accountId: string): Approval[] =>
	shared.approvals.filter(
		({account}) => account === `${channel}-${accountId}` || (account === channel && accountId === 'default'),
	);

/** `at` is when the message was written, before which its sender must have been approved. */
export function admissionOf(
	snapshot: Snapshot,
	router: Router,
	route: InboundRoute,
	writer: Writer,
	at = Infinity,
): Admission {
	const {channel, accountId, peer} = route.message;
	const approvals = peer.kind === 'direct' ? approvalsOn(snapshot, channel, accountId) : [];
	const approved = approvals.flatMap(approval => (approval.at <= at ? approval.senderId : []));
	const session = route.sessionKey ? findSession(snapshot, route.sessionKey, route.agentId) : undefined;
	return admit(router, route, {...writer, approved, activation: session?.groupActivation});
}

/** What keeps the final text of a session's turns from being posted. `inRoom` is where the message was written. */
export function withholdingOf(router: Router, session: SendSubject, inRoom = isRoom(session)): Withholding | undefined {
	const {action, source} = sendVerdict(router.settings.session ?? {}, session);
	if (action === 'deny') return {by: 'sendPolicy', source};
	const toolOnly = toolOnlySetting(router, inRoom);
	return toolOnly && {by: 'visibleReplies', source: toolOnly};
}

export type Withheld = {readonly by: Withholding['by']; readonly source?: string};

/** The same with its line of the config. */
export function withheldIn(config: Config, session: SendSubject, inRoom?: boolean): Withheld | undefined {
	const withholding = config.settings && withholdingOf(config.router(), session, inRoom);
	return withholding && {by: withholding.by, source: withholding.source && cite(config, withholding.source)};
}
