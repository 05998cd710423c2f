import {State} from '../support/state.js';

export const main = 'agent:main:main';
export const peer = 'agent:main:telegram:direct:1';
export const room = 'agent:main:telegram:group:-100123';
export const agents = {entries: {main: {default: true}, ops: {}}};

export const configured = (config, sessions) => new State({config, sessions});
export const session = (block, sessions) => configured({session: block}, sessions);
export const dms = (state, ...senders) =>
	senders.reduce((next, [channel, id, at]) => next.message(main, channel, `direct:${id}`, {at}), state);
