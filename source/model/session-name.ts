import {parseAgentKey, shapesOf} from './keys.js';
import {roleOf, type Session} from './session.js';

/** The other end of a session's chat, as the channel knows it. */
export const peerIdOf = ({key}: Pick<Session, 'key'>): string | undefined => shapesOf(key)[0]?.peerId;

/** The cron job whose session, or run, this is. */
export const jobIdOf = (key: string): string | undefined => /^agent:[^:]+:cron:([^:]+)/.exec(key)?.[1];

function unlabelledName(session: Session): string {
	const {agentId, key, delivery} = session;
	const role = roleOf(session);
	// Anyone may have written last into a main session, so it is named for its agent.
	if (role === 'main') return agentId === 'main' ? 'main' : `${agentId} main`;
	if (role === 'direct' || role === 'group') return delivery?.name || (peerIdOf(session) ?? role);
	const rest = (parseAgentKey(key)?.rest ?? key).replace(/^(cron|hook):/, '');
	return /[\da-f]{8}-[\da-f]{4}-/i.test(rest) ? role : rest;
}

/** Who or what a session is for: a person, a room, a job or a task. It is never message text. */
export const nameOf = (session: Session): string =>
	(jobIdOf(session.key) ? session.label?.replace(/^(Cron|Automation): /, '') : session.label) ??
	unlabelledName(session);
