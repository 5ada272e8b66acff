local o = { ok: 'ok', unread: error 'unread', local also_unread = error 'unread' };
{
  sibling: o.ok,
  overridden: o { unread: 'replaced' },
  hidden: o { unread:: super.unread },
  appended_to: (o { unread+: 1 }).ok,
  names_only: [std.length(o), 'unread' in o, std.objectFields(o)],
  values: std.objectValues(o)[0],
  comprehension: { [k]: o[k] for k in ['ok', 'unread'] }.ok,
  null_name: { [null]: error 'unread' },
}
