import {afterAll, beforeAll, describe} from 'vitest';
import {gateway} from './rig/gateway.js';
import {pluginRelease} from './rig/plugin-packages.js';
import {withPlugins} from './rig/plugin-setup.js';
import {release} from './rig/release.js';
import {slackFates} from './stories/plugin-fates.js';
import {afterReload, beforeReload} from './stories/plugin-routing.js';

describe.runIf(release === pluginRelease)(`OpenClaw ${pluginRelease} with the Slack and Signal plugins`, () => {
	beforeAll(() => gateway.open(withPlugins));
	afterAll(() => gateway.close());

	describe('under dmScope main', beforeReload);
	describe('after a reload', afterReload);
	describe('what became of messages on Slack', slackFates);
});
