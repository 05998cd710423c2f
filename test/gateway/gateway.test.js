import {afterAll, beforeAll, describe} from 'vitest';
import {gateway} from './rig/gateway.js';
import {release} from './rig/release.js';
import {actions} from './stories/actions.js';
import {advice} from './stories/advice.js';
import {cleanup} from './stories/cleanup.js';
import {live} from './stories/live.js';
import {manyActions} from './stories/many-actions.js';
import {routing} from './stories/routing.js';
import {upkeep} from './stories/upkeep.js';

// A gateway is slow to start, so the stories share one, and each begins with the sessions that the last one left.
describe(`OpenClaw ${release}`, () => {
	beforeAll(() => gateway.open());
	afterAll(() => gateway.close());

	describe('routing', routing);
	describe('the live screen', live);
	describe('actions on a session', actions);
	describe('actions on many, and on runs', manyActions);
	describe('cleanup', cleanup);
	describe('the gateway’s own upkeep', upkeep);
	describe('the advice that findings give', advice);
});
