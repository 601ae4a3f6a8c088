// The published schema accepts every spelling, for editors. The reader and the input type use one form of each value.

export interface Schema {
  $ref?: string;
  title?: string;
  type?: string;
  enum?: string[];
  examples?: string[];
  pattern?: string;
  minLength?: number;
  items?: Schema;
  properties?: Record<string, Schema>;
  patternProperties?: Record<string, Schema>;
  additionalProperties?: Schema | false;
  definitions?: Record<string, Schema>;
  anyOf?: Schema[];
  if?: Schema;
  then?: Schema;
  else?: Schema;
  /** The keys that a scalar or a list can stand for, when it is written in place of this object. */
  shorthand?: string[];
}

export function canonicalSchema(published: Schema): Schema {
  const { anyOf, if: _condition, then: longForm, else: shortForm, ...rest } = published;
  const schema = { ...rest, ...anyOf?.[0], ...longForm };
  if (shortForm && schema.type === 'object') {
    schema.shorthand = (shortForm.anyOf ?? [shortForm]).map(lastOfRef);
  }
  if (schema.items) schema.items = canonicalSchema(schema.items);
  if (schema.additionalProperties) schema.additionalProperties = canonicalSchema(schema.additionalProperties);
  if (schema.properties) schema.properties = canonicalEach(schema.properties);
  if (schema.definitions) schema.definitions = canonicalEach(schema.definitions);
  return schema;
}

const canonicalEach = (schemas: Record<string, Schema>): Record<string, Schema> =>
  Object.fromEntries(Object.entries(schemas).map(([name, schema]) => [name, canonicalSchema(schema)]));

export const lastOfRef = ({ $ref = '' }: Schema): string => $ref.slice($ref.lastIndexOf('/') + 1);
