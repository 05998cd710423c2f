import type {SessionAction} from '../actions/context.js';
import {requireAllowed} from '../actions/preview.js';
import {resolveSession} from '../analysis/lookup.js';
import {parseAgentKey} from '../model/keys.js';
import type {Session} from '../model/session.js';
import {comparedFields} from '../wording/action.js';
import {act} from './act.js';
import type {Command} from './command.js';

const rowFields = (row: Session | undefined) =>
	row
		? Object.fromEntries((['agentId', 'key', ...comparedFields] as const).map(name => [name, row[name] ?? null]))
		: null;

/** `reset`, `pin`, `unpin` and `archive`. */
export const runSessionAction: Command = async invocation => {
	const {
		snapshot,
		setup,
		name,
		input: [typed = ''],
	} = invocation;
	requireAllowed(setup);
	const {agentId, key} = resolveSession(snapshot, typed) ?? {
		agentId: parseAgentKey(typed)?.agentId ?? 'main',
		key: typed,
	};
	return act(invocation, {kind: name as SessionAction, agentId, key}, (preview, {after}) => ({
		before: rowFields(preview.session),
		after: rowFields(after),
	}));
};
