import {configured, session} from './installs.js';

const saying = (facts, install = configured({})) => ({dir: install.dir, connection: {state: 'connected', ...facts}});
const telegram = state => saying({channels: [{channel: 'telegram', accountId: 'default', state}]});
const config = (state, install) => saying({config: {state, issues: []}}, install);

export const gatewayCases = {
	'channel-down': {down: ['warning', () => telegram('down'), () => telegram('connecting')]},
	'config-not-in-force': {
		waiting: ['info', () => config('waiting'), () => config('applied')],
		rejected: ['warning', () => config('rejected'), () => config('rejected', session({dmScope: 'nobody'}))],
	},
};
