import {usageError} from '../../util/failure.js';
import type {SessionAction} from './action.js';
import * as listed from './list.js';

export type SessionActionName = keyof typeof listed;

export const sessionActions = new Map(Object.entries(listed) as Array<[SessionActionName, SessionAction]>);

export function sessionAction(name: SessionActionName): SessionAction {
	const action = sessionActions.get(name);
	if (!action) throw usageError(`There is no action "${name}".`);
	return action;
}
