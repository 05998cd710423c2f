import {afterAll, beforeAll, describe} from 'vitest';
import {gateway, withTelegram} from './rig/gateway.js';
import {release} from './rig/release.js';
import {startsOnInvalidConfigs} from './stories/starts.js';
import {ties} from './stories/ties.js';

const prepare = install => install.editConfig(config => (config.session.dmScope = 'per-channel-peer'));

describe(`OpenClaw ${release}`, () => {
	beforeAll(() => gateway.open({...withTelegram, prepare}));
	afterAll(() => gateway.close());

	describe('what an action reaches beyond its session', ties);
	describe('a start on an invalid config', startsOnInvalidConfigs);
});
