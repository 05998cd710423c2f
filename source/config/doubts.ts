import type {ConfigPath} from '../model/settings.js';
import {Failure} from '../util/failure.js';
import {placeOf} from './checks.js';
import {cite, describeIssue, type Config} from './config.js';
import {overlap} from './edits.js';
import {unsetInWords} from './variables.js';

/** The first unset variable at or below the setting, in words. */
export function unsetAt(config: Config, place: ConfigPath): string | undefined {
	const unset = config.unsetVariables.find(({path}) => overlap(path, place));
	return unset && `${cite(config, unset.path)} ${unsetInWords(unset.name)}`;
}

/** Why a setting cannot be trusted, although there are `settings`: an unset variable, or a fault at, above or below it. */
export function doubtAbout(config: Config, place: ConfigPath): string | undefined {
	const fault = config.issues.find(issue => !issue.retired && overlap(placeOf(issue), place));
	return unsetAt(config, place) ?? (fault && describeIssue(config, fault));
}

export const unknownBecause = (unset = ''): Failure =>
	new Failure('variable-unset', `The answer is unknown: ${unset}.`);
