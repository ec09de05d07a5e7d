(* The elliptical potential lemma. *)

From Coq Require Import FunctionalExtensionality.
Require Import Determinant.
Require Export Vectors.

Section Potential.
Context `{Assumptions}.

Definition u t := norm2 (V_inverse (t - 1)) (X t).

Lemma V_symmetric t : symmetric (V t).
Proof.
  intros i j. unfold V. rewrite Nat.eqb_sym. f_equal. apply sum_eq. intros. ring.
Qed.

Lemma V_step t : V (S t) = update (V t) 1 (X (S t)).
Proof. extensionality i. extensionality j. unfold V, update. simpl. ring. Qed.

Lemma V_determinant t : (t <= T)%nat ->
  definite d (V t) /\ log_det d (V t) = d * ln ridge + sum t (fun s => ln (1 + u s)).
Proof.
  induction t; intro; cbn [sum].
  - rewrite Rplus_0_r. apply det_scalar; [apply ridge_positive |].
    intros. apply Rplus_0_r.
  - destruct IHt as [? before]; [lia |]. rewrite V_step.
    destruct (EP_det d (V t) 1 (X (S t)) (times (V_inverse (S t - 1)) (X (S t))))
      as (_ & ? & ->); auto using V_symmetric; [lra | |].
    + intros i ?. replace (V t) with (V (S t - 1)) by (f_equal; lia).
      apply inverse_is_inverse; lia.
    + split; [auto |]. rewrite before, Rmult_1_l. apply Rplus_assoc.
Qed.

Lemma V_trace t : (t <= T)%nat -> trace d (V t) <= d * ridge + t * arm_norm ^ 2.
Proof.
  induction t; intro.
  - simpl. rewrite Rmult_0_l, Rplus_0_r. apply sum_at_most.
    intros. unfold V. rewrite Nat.eqb_refl. simpl. lra.
  - assert (trace d (V (S t)) = trace d (V t) + 1 * dot (X (S t)) (X (S t))) as ->
      by (apply sum_linear; intros; unfold V; simpl; ring).
    pose proof (X_bounded (S t) ltac:(lia)). specialize (IHt ltac:(lia)).
    rewrite S_INR. lra.
Qed.

Theorem EP_lemma : sum T (fun t => ln (1 + u t)) <= G_T.
Proof.
  pose proof ridge_positive. assert (0 < d) by apply lt_0_INR, d_positive.
  unfold G_T. set (room := 1 + T * arm_norm ^ 2 / (d * ridge)).
  assert (0 < room) by (unfold room; positive).
  destruct (V_determinant T) as [pivots total]; [lia |].
  pose proof (det_le_trace d (ridge * room) ltac:(positive) _ (V_symmetric T) pivots) as held.
  assert (trace d (V T) / (ridge * room) <= d).
  { apply div_le; [positive |]. eapply Rle_trans; [now apply V_trace |].
    right. unfold room. field. lra. }
  rewrite ln_mult in held by lra. lra.
Qed.

End Potential.
