import path from 'node:path';
import {messageOf} from '../../util/failure.js';
import type {ConfigSource} from '../config.js';
import {dotenvFiles, parseServiceFile, readVariables, serviceFiles} from './environment.js';
import {readConfigFiles} from './includes.js';
import {lineFinder} from './lines.js';
import {expandHome, type Environment, type Location} from './locate.js';

export function readConfigSource(location: Location, processEnv: Environment): ConfigSource {
	let envFiles = dotenvFiles(location);
	let [env, fileEnv]: [Environment, Environment] = [processEnv, {}];
	let envError: string | undefined;
	try {
		const service = serviceFiles(location);
		const [ofService, ofDotenv] = [readVariables(service, parseServiceFile), readVariables(envFiles)];
		envFiles = [...service, ...envFiles];
		fileEnv = {...ofDotenv, ...ofService};
		// A service's variables are the environment of its process, for which the caller's only stands in.
		env = {...ofDotenv, ...processEnv, ...ofService};
	} catch (error) {
		envError = messageOf(error);
	}
	const roots = (env.OPENCLAW_INCLUDE_ROOTS ?? '')
		.split(path.delimiter)
		.map(root => expandHome(root.trim(), location.home));
	const files = readConfigFiles(
		location.configPath,
		roots.filter(root => path.isAbsolute(root)),
	);
	return {
		...files,
		env,
		fileEnv,
		error: files.error ?? envError,
		isUnreadable: files.error ? files.isUnreadable : envError !== undefined,
		paths: [...files.paths, ...envFiles],
		lineOf: lineFinder(files),
	};
}
