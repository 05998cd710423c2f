import {expect} from 'vitest';
import {answer} from './clawloupe.js';
import {gateway} from './gateway.js';

export const journeyOf = ({eventId}) => answer(['messages']).messages.find(message => message.eventId === eventId);

/** A message that may yet become a turn is `in-progress` for some seconds, so the answer is asked for until it fits. */
export const expectJourney = (sent, fields) =>
	expect.poll(() => journeyOf(sent), {timeout: 30_000, interval: 1000}).toMatchObject(fields);

const outcomes = {admitted: 'ran', pairing: 'asked to pair', 'needs-mention': 'nothing', dropped: 'nothing'};

/** Asks route, writes the message, and holds route's verdict to what the gateway did with it. */
export async function knock({channel, route, deliver}, verdict) {
	const predicted = answer(['route', '--channel', channel, ...route]).admission.verdict;
	const {replies} = gateway.mocks[channel];
	const repliesBefore = replies.length;
	const sent = await gateway.write(deliver);
	await gateway.settle(sent);
	const hasRun = gateway.mocks.model.promptFor(sent.text) !== undefined;
	const wasAsked = gateway.mocks[channel].replies.slice(repliesBefore).some(reply => /pairing/i.test(reply));
	expect(hasRun ? 'ran' : wasAsked ? 'asked to pair' : 'nothing', 'what the gateway did').toBe(outcomes[verdict]);
	expect(predicted, 'what route said').toBe(verdict);
	return sent;
}
