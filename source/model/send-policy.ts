import {fold} from '../util/values.js';
import {restOf, shapesOf} from './keys.js';
import type {Session} from './session.js';
import type {ConfigPath, SendRule, SessionBlock} from './settings.js';

export type SendVerdict = {
	readonly action: 'allow' | 'deny';
	readonly because: 'entry' | 'no-policy' | 'ambiguous-key' | 'rule' | 'default';
	readonly source?: ConfigPath;
};

/** A session, or as much as is known of one that a message would start. */
export type SendSubject = Pick<Session, 'key' | 'sendPolicy' | 'chatType' | 'delivery'>;

/** Whether the gateway may deliver replies from this session. Any matching deny wins, whatever the order. */
export function sendVerdict({sendPolicy: policy}: SessionBlock, session: SendSubject): SendVerdict {
	const stored = fold(session.sendPolicy);
	if (stored === 'allow' || stored === 'deny') return {action: stored, because: 'entry'};
	if (!policy) return {action: 'allow', because: 'no-policy'};
	const source = ['session', 'sendPolicy'];
	const [shape, otherShape] = shapesOf(session.key);
	if (otherShape) return {action: 'deny', because: 'ambiguous-key', source};

	const key = fold(session.key);
	const plainType = (type: string | undefined) => (fold(type) === 'dm' ? 'direct' : fold(type));
	const fits = (wanted: string, actual: string) => !wanted || wanted === actual;
	const matches = ({match = {}}: SendRule) =>
		fits(fold(match.channel), fold(session.delivery?.channel ?? shape?.channel)) &&
		fits(plainType(match.chatType), plainType(session.chatType ?? shape?.kind)) &&
		key.startsWith(fold(match.rawKeyPrefix)) &&
		[key, restOf(key)].some(text => text.startsWith(fold(match.keyPrefix)));

	for (const action of ['deny', 'allow'] as const) {
		const index = (policy.rules ?? []).findIndex(rule => rule.action === action && matches(rule));
		if (index >= 0) return {action, because: 'rule', source: [...source, 'rules', String(index)]};
	}
	return {action: policy.default ?? 'allow', because: 'default', source};
}
