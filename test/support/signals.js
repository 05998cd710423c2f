import * as machine from '../../source/model/signals/machine.js';
import {agentOf} from './state.js';

const subject = sessionKey => ({sessionKey, agentId: agentOf(sessionKey)});

export const watch = (watcher, target) => (state, around) => machine.watch(state, watcher, subject(target), around);
export const spawn = (parent, child) => (state, around) => machine.spawn(state, parent, subject(child), child, around);
export const acknowledge = watcher => (state, around) => machine.acknowledge(state, watcher, around);
export const prune = now => state => machine.prune(state, now);

export const event =
	(target, kind = 'human_direct_message', fields = {}) =>
	(state, around) =>
		machine.append(state, {...subject(target), kind, actorType: 'human', summary: kind, ...fields}, around);
