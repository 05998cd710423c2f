import {describeIssue, isFromNewer, loadedSessionBlock, unreadableConfig} from '../config/config.js';
import {correctionOf} from '../config/correct.js';
import {dotted, fragmentOf} from '../config/edits.js';
import {fileConfigOf, lastGoodPath} from '../config/last-good.js';
import {startupInWords, uncheckedIn, uncheckedInWords} from '../config/startup.js';
import {reportedPath} from '../config/validate.js';
import type {Context} from './context.js';

/** The verdict on the config file. It holds no part of the config but `session`. */
export function configVerdict({snapshot}: Context) {
	const {location, release, rejectedConfig, connection} = snapshot;
	const config = fileConfigOf(snapshot);
	if (config.source.isUnreadable) throw unreadableConfig(config.source);
	const {issues, startup} = config;
	const {edits, remaining} = correctionOf(config);
	// The gateway checks more than can be checked from here. Its word is about the file, and not about a what-if.
	const isRejectedByGateway =
		connection.config?.state === 'rejected' && config.edits.length === 0 && issues.length === 0;
	return {
		path: location.configPath,
		exists: config.source.texts.size > 0,
		hasWhatIfs: config.edits.length > 0,
		releaseNote: release.note,
		isRejectedByGateway,
		session: issues.length === 0 && !isRejectedByGateway ? loadedSessionBlock(config) : null,
		issues: issues.map(issue => ({
			path: reportedPath(issue),
			message: describeIssue(config, issue),
			retired: issue.retired !== undefined,
			variable: issue.variable ?? null,
		})),
		warnings: config.unsetVariables
			.filter(({path}) => path[0] === 'session' || path[0] === 'bindings')
			.filter(({path}) => !issues.some(issue => issue.variable && dotted(issue.path) === dotted(path)))
			.map(({name, path}) => ({path: dotted(path), message: `\${${name}} is not set, so it stays as written`})),
		startup: isRejectedByGateway ? 'unknown' : startup,
		startupInWords: isRejectedByGateway
			? 'It runs with its last good config, and may not start with this one.'
			: startupInWords(config),
		/** Whether it has retired spellings, which only the doctor should rewrite. */
		needsDoctor: issues.some(({retired}) => retired) && !isFromNewer(config.loaded, config.rules),
		lastGood: rejectedConfig ? lastGoodPath(location) : null,
		unchecked: uncheckedIn(config),
		uncheckedInWords: uncheckedInWords(config),
		corrected: edits.length > 0 ? fragmentOf(edits) : null,
		uncorrected: remaining.filter(({variable}) => !variable).length,
	};
}
