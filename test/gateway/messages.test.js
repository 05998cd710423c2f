import {afterAll, beforeAll, describe} from 'vitest';
import {gateway} from './rig/gateway.js';
import {release} from './rig/release.js';
import {admission} from './stories/admission.js';
import {journeys} from './stories/journeys.js';

describe(`messages to OpenClaw ${release}`, () => {
	beforeAll(() => gateway.open());
	afterAll(() => gateway.close());

	describe('who gets in', admission);
	describe('what became of them', journeys);
});
