import {requireAllowed} from '../actions/preview.js';
import type {SessionActionName} from '../actions/session/index.js';
import {parseAgentKey} from '../model/keys.js';
import type {Session} from '../model/session.js';
import {comparedFields} from '../wording/action.js';
import {act} from './act.js';
import type {Command} from './command.js';

const rowFields = (row: Session | undefined) =>
	row
		? Object.fromEntries((['agentId', 'key', ...comparedFields] as const).map(name => [name, row[name] ?? null]))
		: null;

export const sessionActionCommand =
	(kind: SessionActionName): Command =>
	async invocation => {
		const {ask, overview, input} = invocation;
		requireAllowed(overview);
		const targets = input.map(typed => {
			const {agentId = parseAgentKey(typed)?.agentId ?? 'main', key = typed} =
				ask('lookUp', {key: typed}).session ?? {};
			return {agentId, key};
		});
		return act(invocation, {kind, targets}, ({sessions = []}, {after}) => ({
			before: rowFields(sessions.length === 1 ? sessions[0] : undefined),
			after: rowFields(after),
		}));
	};
