import {createRequire} from 'node:module';
import type {Rules} from '../model/releases.js';

/** The releases that `npm run outline` has written files for. */
export const outlinedReleases: readonly string[] = ['2026.7.35', '2026.8.1', '2026.9.6'];

export const hasOutline = (rules: Rules): boolean => rules.isExact && outlinedReleases.includes(rules.version);

const require = createRequire(import.meta.url);

/** The files are large, and most runs need only those of one release. */
export const readOutline = (name: string): unknown => require(`./outlines/${name}.json`);
