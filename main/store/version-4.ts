// Gives a device to the runs of versions 1 to 4, and a scope and the values of its sweep to each of their cases.
import { isStandIn, pointsOf } from '@core/history/history';
import { scopeOf } from '@core/history/scope';
import type { RunHeader } from '@core/record/record';
import { deviceKeyOf } from '@core/surface/main';
import { fromStored } from './case-form';
import type { Database } from './database';
import { Parts } from './parts';
import addedColumn from './runs-5.sql?raw';
import { unlessDamaged } from './version-1';

/** The store's fifth migration. */
export function addDevicesAndScopes(database: Database): void {
  database.execute(addedColumn);
  for (const { adapter } of database.all<{ adapter: string }>('SELECT DISTINCT adapter FROM runs'))
    database.run('UPDATE runs SET device = ? WHERE adapter = ?', deviceKeyOf(adapter), adapter);
  refreshDigests(database);
}

/** It passes over the catalog, which has no scopes, and captures, whose inputs are large. */
function refreshDigests(database: Database): void {
  const parts = new Parts(database);
  const runs = `SELECT number, header FROM runs WHERE CASE WHEN json_valid(header)
    THEN coalesce(json_extract(header, '$.options.isCatalog'), json_extract(header, '$.capture')) ISNULL END`;
  const cases = 'SELECT position, digest FROM cases WHERE run = ?';
  const update = 'UPDATE cases SET digest = ? WHERE run = ? AND position = ?';
  for (const { number, header } of database.all<{ number: number; header: string }>(runs)) {
    const { adapter } = JSON.parse(header) as RunHeader;
    for (const { position, digest } of database.all<{ position: number; digest: string }>(cases, number))
      unlessDamaged(() => {
        const result = fromStored(parts.read(number, 'record', position));
        const added = {
          scope: scopeOf(result, adapter),
          points: pointsOf(result),
          isStandIn: isStandIn(result),
        };
        database.run(
          update,
          JSON.stringify({ ...(JSON.parse(digest) as object), ...added }),
          number,
          position,
        );
      });
  }
}
