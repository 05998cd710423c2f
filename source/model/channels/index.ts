import type {Channel} from './channel.js';
import * as modelled from './list.js';

const byId = new Map<string, Channel>(Object.values(modelled).map(channel => [channel.id, channel]));

export const isModelled = (id: string): boolean => byId.has(id);

/** A channel with no module of its own follows the core rules. */
export const channelOf = (id: string): Channel => byId.get(id) ?? {id};
